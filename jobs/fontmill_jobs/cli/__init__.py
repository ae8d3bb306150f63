"""The fontmill command, one module a sub-command."""
