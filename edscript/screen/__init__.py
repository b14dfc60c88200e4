"""What a gamemaster looks up: rules, difficulties, chances, and values as they stand."""
