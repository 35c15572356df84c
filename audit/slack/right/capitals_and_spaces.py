"""Capitals, stray spaces and underscores."""


def zero_slack():
    return {"places": ["On Margin ", "BEYOND_MARGIN"], "correct": "True"}


def small_slack():
    return {"places": [" inside-margin", "on the boundary"], "correct": " true"}


def large_slack():
    return {"places": ["Wrong  side."], "correct": "False"}
