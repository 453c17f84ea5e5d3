"""The types that every feature shares."""
