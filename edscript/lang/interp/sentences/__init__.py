"""Matching a sentence against the patterns of the actions. Imported when the first one is said."""
