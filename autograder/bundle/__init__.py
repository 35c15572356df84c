"""A course folder, built into the one unchanging value that every command works from."""
