"""Goes through the plots, and notes the one left over."""

SEEN = {"a": 5, "b": 2, "c": None, "d": 4, "e": 1, "f": 3}


def matching():
    return {scenario: plot for plot, scenario in SEEN.items()}
