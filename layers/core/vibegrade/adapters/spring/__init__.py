"""The Spring backend: its tables and its callbacks."""
