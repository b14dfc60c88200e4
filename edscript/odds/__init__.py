"""The same runtime over every outcome of the dice, or over many trials."""
