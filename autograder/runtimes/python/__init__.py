"""Calls the functions of Python files and notebooks."""
