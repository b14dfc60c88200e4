"""What the game adds to a run: the state of play, a deed, and the harm that it does."""
