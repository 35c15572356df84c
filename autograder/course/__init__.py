"""Loads a course: its settings, and each problem's rubric and cases."""
