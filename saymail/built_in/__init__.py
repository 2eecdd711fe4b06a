"""The plugins that come with Saymail. They use only `saymail.plugins`."""
