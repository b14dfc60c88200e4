"""The ways in: the Python names, the command line, the prompt, `serve` and the language server."""
