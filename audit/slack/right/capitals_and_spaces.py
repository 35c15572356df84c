"""Capitals, stray spaces and underscores."""

TYPED = {
    "beyond margin": "BEYOND_MARGIN",
    "on margin": "On Margin ",
    "inside margin": " inside-margin",
    "on boundary": "on the boundary",
    "wrong side": "Wrong  side.",
}


def record(places, correct):
    typed = [TYPED[place] for place in reversed(places)]
    return {"places": typed, "correct": " true" if correct else "False"}


def zero_slack():
    return record(["beyond margin", "on margin"], True)


def small_slack():
    return record(["inside margin", "on boundary"], True)


def large_slack():
    return record(["wrong side"], False)
