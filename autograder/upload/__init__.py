"""From whatever a student handed in to the source code of each problem. Nothing here runs it."""
