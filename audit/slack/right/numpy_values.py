"""Arrays of names, and numpy booleans."""

from types import SimpleNamespace

import numpy as np

NAMES = np.array(["beyond margin", "on margin", "inside margin", "on boundary", "wrong side"])


def zero_slack():
    return SimpleNamespace(places=NAMES[:2], correct=np.True_)


def small_slack():
    return SimpleNamespace(places=NAMES[2:4], correct=np.True_)


def large_slack():
    return SimpleNamespace(places=NAMES[4:], correct=np.False_)
