"""Which SVM drew which boundary? (hw2 1.2). The statement and the plots are in boundaries.md."""


def matching() -> dict[int, str]:
    """For each scenario, 1 to 5, the letter of its plot, "a" to "f"."""
    # Plot "c" is left over: it is curved, so not linear, and has an error, so no hard margin.
    return {
        1: "e",  # straight; slack is cheap, so the margin is wide and holds many support vectors
        2: "b",  # straight; slack is dear, so the margin is narrow
        3: "f",  # the discriminant is quadratic in x, so the boundary is a conic: a hyperbola
        4: "d",  # a point's influence is short, so nearly every point is a support vector
        5: "a",  # a point's influence is long, so a few give a smooth curve, which is no conic
    }
