"""A dataclass, np.matrix, and a discriminant that also takes arrays."""

from dataclasses import dataclass

import numpy as np


@dataclass
class Solution:
    w: np.ndarray
    w0: np.ndarray


def direction():
    return np.matrix([0, 200, 200])


def margin():
    return np.float32(2) ** 0.5


def solution():
    return Solution(np.array([0, 2, 2]) / 4, np.array([-1]))


def discriminant(w, w0, x):
    x = np.atleast_1d(x)
    return np.c_[np.ones(len(x)), np.sqrt(2) * x, x**2] @ w + w0
