"""Judgements that need neither a model nor a sandbox. Nothing that is submitted is executed."""
