"""Arrays of names, and numpy booleans."""

from types import SimpleNamespace

import numpy as np


def record(places, correct):
    return SimpleNamespace(places=np.array(places), correct=np.bool_(correct))


def zero_slack():
    return record(["beyond margin", "on margin"], True)


def small_slack():
    return record(["inside margin", "on boundary"], True)


def large_slack():
    return record(["wrong side"], False)
