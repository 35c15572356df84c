"""Sets of places, and yes or no."""


def zero_slack():
    return {"places": {"on margin", "beyond margin"}, "correct": "yes"}


def small_slack():
    return {"places": {"on boundary", "inside margin"}, "correct": "Yes"}


def large_slack():
    return {"places": {"wrong side"}, "correct": "NO"}
