"""People's files, read as characters and spells."""
