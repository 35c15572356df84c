"""Sets of places, and yes or no."""


def record(places, correct):
    return {"places": set(places), "correct": "Yes" if correct else "NO"}


def zero_slack():
    return record(["beyond margin", "on margin"], True)


def small_slack():
    return record(["inside margin", "on boundary"], True)


def large_slack():
    return record(["wrong side"], False)
