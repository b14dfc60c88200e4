"""Errors, limits, text, the journal and the cache: what every other part needs."""
