"""Grades a class: roster -> a task for each submission -> workers -> files and tables."""
