"""Grading as Gradescope has it done: with its metadata, in its container."""
