"""Saymail: e-mail by voice. Its interface is the command line, the settings, /v1 and `plugins`."""
