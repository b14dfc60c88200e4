"""The prompt at the table."""
