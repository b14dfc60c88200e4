"""What the doors of the command line share: its options, its game, its output, and the handling of faults."""
