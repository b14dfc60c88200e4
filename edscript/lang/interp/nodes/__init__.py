"""Each kind of node, compiled to a closure."""
