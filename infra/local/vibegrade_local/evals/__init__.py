"""Suites that measure the configured engine, through the tasks that an exam gives it."""
