"""A named tuple with a field of its own."""

from collections import namedtuple

Point = namedtuple("Point", "places correct why")


def record(places, correct):
    return Point(tuple(reversed(places)), correct, "xi = max(0, 1 - y f)")


def zero_slack():
    return record(["beyond margin", "on margin"], True)


def small_slack():
    return record(["inside margin", "on boundary"], True)


def large_slack():
    return record(["wrong side"], False)
