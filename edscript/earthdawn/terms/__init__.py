"""The names that the rules know: the fields of a sheet, and the keys of an effect."""
