"""Which SVM drew which boundary? (hw2 1.2). The statement and the plots are in boundaries.md."""


def matching() -> dict[int, str]:
    """For each scenario, 1 to 5, the letter of its plot, "a" to "f"."""
    raise NotImplementedError  # replace this line with your code
