"""Runs an existing gradescope-utils suite. The whole suite is one call."""
