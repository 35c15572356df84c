"""The places in one string."""


def zero_slack():
    return {"places": "on margin, beyond margin", "correct": 1}


def small_slack():
    return {"places": "inside margin or on boundary", "correct": 1}


def large_slack():
    return {"places": "wrong side", "correct": 0}
