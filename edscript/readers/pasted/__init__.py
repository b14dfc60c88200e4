"""Stat blocks and spells as they are pasted from a book or a blog."""
