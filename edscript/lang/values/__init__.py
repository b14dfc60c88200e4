"""The kinds of value, their conversions and their operators. Knows no rules."""
