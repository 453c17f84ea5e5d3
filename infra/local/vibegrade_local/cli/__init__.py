"""The `vibegrade` command."""
