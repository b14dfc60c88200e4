"""The language: the tree compiled to closures, the run, and the registry. It knows no game, and prints nothing."""
