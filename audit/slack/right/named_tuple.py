"""A named tuple with a field of its own."""

from collections import namedtuple

Point = namedtuple("Point", "places correct why")


def zero_slack():
    return Point(("on margin", "beyond margin"), True, "y f >= 1")


def small_slack():
    return Point(("on boundary", "inside margin"), True, "0 <= y f < 1")


def large_slack():
    return Point(("wrong side",), False, "y f < 0")
