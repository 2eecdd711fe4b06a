"""Trains the tagger of dictation."""
