"""Tests the grader itself, on labelled submissions and on mutants of the reference."""
