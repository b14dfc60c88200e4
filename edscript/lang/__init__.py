"""The language, which knows no game: its syntax, its values and its interpreter."""
