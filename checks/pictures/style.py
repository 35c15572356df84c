"""One look for the two classes, in colours and shapes that colour-blind readers can tell apart."""

from typing import Any

import numpy as np

BLUE, ORANGE, GREY = "#1f6fb2", "#d95f02", "#555555"
_REGIONS = np.array([[211, 229, 245, 255], [253, 224, 197, 255]], np.uint8)


def grid_over(X: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The two axes of a grid that covers the points, and the grid's own points as rows."""
    pad = 0.1 * np.ptp(X, axis=0) + 1e-9
    across, up = np.linspace(X.min(axis=0) - pad, X.max(axis=0) + pad, size).T
    return across, up, np.c_[np.tile(across, size), np.repeat(up, size)]


def draw_regions(axes: Any, across: np.ndarray, up: np.ndarray, values: np.ndarray) -> None:
    colours = _REGIONS[(values.reshape(len(up), len(across)) > 0).astype(int)]
    limits = {"xlim": (across[0], across[-1]), "ylim": (up[0], up[-1])}
    axes.pcolorfast(*limits.values(), colours)
    axes.set(xlabel="x1", ylabel="x2", **limits)


def draw_points(axes: Any, X: np.ndarray, y: np.ndarray, size: float) -> None:
    for label, colour, marker in ((-1, BLUE, "s"), (1, ORANGE, "o")):
        axes.plot(
            *X[y == label].T, marker, color=colour, markersize=size, scalex=False, scaley=False
        )
