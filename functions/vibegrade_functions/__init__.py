"""The Lambda handlers and HTTP routes."""
