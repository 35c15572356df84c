"""A result, written for Gradescope, the terminal or a browser. Students' text stays text in all."""
