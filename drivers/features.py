"""Runs in the sandbox: gives a student's function one point, or one pair, at a time."""

from collections.abc import Callable
from typing import Any

import numpy as np


def each_point(transform: Callable[[Any], Any], X: np.ndarray) -> list[Any]:
    return [transform(x.item() if x.size == 1 else x.copy()) for x in X]


def each_pair(kernel: Callable[[Any, Any], Any], X: np.ndarray) -> list[Any]:
    return [kernel(x.copy(), z.copy()) for x in X for z in X]
