"""Rating one prompt."""
