"""What Python gives the library: its functions, the keeping of fights and effects, and `how deadly`."""
