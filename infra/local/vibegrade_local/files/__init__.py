"""Readers for the files that users bring: problems, solutions and transcripts."""
