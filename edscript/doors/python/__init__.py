"""The Python door: the few public names, and the session that the command line shares with them."""
