"""One handler for each step of the grading state machine."""
