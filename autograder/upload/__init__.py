"""From whatever a student handed in to a list of files. Nothing here runs them."""
