"""The command line, the REPL, `serve` and `check`."""
