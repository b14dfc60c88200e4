"""Sentences in the game: what names and slots mean, carrying a sentence out, hints and completion."""
