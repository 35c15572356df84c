"""Grades with an existing gradescope-utils test suite, in place of a course's rubrics."""
