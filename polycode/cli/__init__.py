"""The `polycode` command."""
