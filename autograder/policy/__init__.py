"""What changes a score after the checks: lateness, and the limit on submissions."""
