"""What a point's slack says about it (hw2 1.1). The statement is in slack.md."""

from typing import Any


def zero_slack() -> dict[str, Any]:
    """For xi = 0: a record of `places`, a list of names, and `correct`, True or False."""
    raise NotImplementedError  # replace this line with your code


def small_slack() -> dict[str, Any]:
    """For 0 < xi <= 1: a record of `places` and `correct`."""
    raise NotImplementedError  # replace this line with your code


def large_slack() -> dict[str, Any]:
    """For xi > 1: a record of `places` and `correct`."""
    raise NotImplementedError  # replace this line with your code
