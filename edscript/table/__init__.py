"""A game in progress: its names and rules, and what outlasts a run."""
