"""What a point's slack says about it (hw2 1.1). The statement is in slack.md."""

from typing import Any

# At the optimum xi = max(0, 1 - y f(x)), so each range of xi is a range of y f(x).


def zero_slack() -> dict[str, Any]:
    """For xi = 0: a record of `places`, a list of names, and `correct`, True or False."""
    # y f(x) >= 1
    return {"places": ["beyond margin", "on margin"], "correct": True}


def small_slack() -> dict[str, Any]:
    """For 0 < xi <= 1: a record of `places` and `correct`."""
    # 0 <= y f(x) < 1. A slack of exactly 1 puts the point on the boundary.
    return {"places": ["inside margin", "on boundary"], "correct": True}


def large_slack() -> dict[str, Any]:
    """For xi > 1: a record of `places` and `correct`."""
    # y f(x) < 0
    return {"places": ["wrong side"], "correct": False}
