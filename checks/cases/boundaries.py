"""The six plots of boundaries.py, and the key.

The seed moves the points, and leaves the letters alone, so that one answer holds for every seed.
checks/variants/boundaries.py changes the letters in a new copy of the course.
"""

import io
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from autograder.errors import StaffError
from autograder.kit import Call, Case, Source
from toolbox import Kgaussian, Klinear, QuadprogError, quadprog

Kernel = Callable[[np.ndarray, np.ndarray], np.ndarray]


def _quadratic(U: np.ndarray, V: np.ndarray) -> np.ndarray:
    return Klinear(U, V) + Klinear(U, V) ** 2


def _gaussian(gamma: float) -> Kernel:
    return partial(Kgaussian, param=(2 * gamma) ** -0.5)


class Plot(NamedTuple):
    scenario: int | None
    kernel: Kernel
    C: float
    look: str


PLOTS = {
    "a": Plot(5, _gaussian(1 / 5), np.inf, "a smooth, closed boundary with a waist, and no errors"),
    "b": Plot(2, Klinear, 20, "a straight boundary with the narrower margin"),
    "c": Plot(None, _gaussian(1 / 5), 0.4, "a curved boundary with training errors"),
    "d": Plot(4, _gaussian(5), np.inf, "tight contours, and nearly all points as support vectors"),
    "e": Plot(1, Klinear, 0.02, "a straight boundary with the wider margin"),
    "f": Plot(3, _quadratic, np.inf, "a hyperbola as its boundary, and no errors"),
}

# The centre, label and size of each cluster. The last, an outlier, defeats any straight line.
CLUSTERS = [
    ((-2.6, 1.8), -1, 6),
    ((-1.4, 0.0), -1, 7),
    ((-2.6, -1.8), -1, 6),
    ((0.9, 1.9), 1, 7),
    ((0.8, 0.0), 1, 5),
    ((0.9, -1.9), 1, 7),
    ((3.0, 0.0), -1, 1),
]
AXIS = np.linspace(-5.5, 5.5, 140)
GRID = np.stack(np.meshgrid(AXIS, AXIS), axis=-1)


def cases(source: Source) -> Iterator[Case]:
    calls = {"matching": Call("matching")}
    yield Case("the five scenarios", calls)
    yield Case(
        "the five scenarios",
        calls,
        concealed=True,
        key={plot.scenario: letter for letter, plot in PLOTS.items() if plot.scenario},
        looks={letter: plot.look for letter, plot in PLOTS.items()},
        slips={
            scenario: {letter: _mistake(scenario, plot.scenario) for letter, plot in PLOTS.items()}
            for scenario in range(1, 6)
        },
    )


def _mistake(scenario: int, shown: int | None) -> str:
    """What it means to answer `scenario` with the plot of the scenario `shown`."""
    if scenario <= 2:
        return "c_reversed" if shown in (1, 2) else "curve_for_linear"
    if shown is None:
        return "errors_for_hard_margin"
    if shown <= 2:
        return "line_for_kernel"
    return "kernel_family" if 3 in (scenario, shown) else "width_reversed"


class Trained:
    def __init__(self, plot: Plot, X: np.ndarray, y: np.ndarray) -> None:
        self.kernel, self.X, self.y = plot.kernel, X, y
        K = plot.kernel(X, X)
        self.alpha, _ = quadprog(
            np.outer(y, y) * K, -np.ones(len(y)), Aeq=y, beq=0, lb=0, ub=plot.C
        )
        self.support = self.alpha > 1e-6 * self.alpha.max()
        free = self.support & (self.alpha < (1 - 1e-6) * plot.C)
        g = K @ (self.alpha * y)
        self.bias = np.mean((y - g)[free]) if free.any() else np.nan
        self.margins = y * (g + self.bias)

    @cached_property
    def surface(self) -> np.ndarray:
        """The discriminant over GRID."""
        values = self.kernel(GRID.reshape(-1, 2), self.X) @ (self.alpha * self.y) + self.bias
        return values.reshape(GRID.shape[:2])

    def exits(self) -> int:
        """How often the boundary crosses the plot's frame."""
        side = self.surface > 0
        return sum(int(np.diff(edge).sum()) for edge in (*side[[0, -1]], *side.T[[0, -1]]))

    def bend(self) -> float:
        """The boundary's root-mean-square distance from the nearest straight line."""
        crossings = GRID[1:][np.diff(self.surface > 0, axis=0)]
        return float(np.linalg.eigvalsh(np.cov(crossings.T))[0].clip(0) ** 0.5)

    def convexity(self) -> float:
        """The share of its convex hull that the region of class +1 fills; 1 for an ellipse."""
        from scipy.spatial import ConvexHull

        inside = GRID[self.surface > 0]
        return len(inside) * (AXIS[1] - AXIS[0]) ** 2 / ConvexHull(inside).volume

    def width(self) -> float:
        """Of the margin, for the linear kernel."""
        return 2 / float(np.linalg.norm(self.X.T @ (self.alpha * self.y)))


def trained_plots(rng: Generator) -> dict[str, Trained]:
    """The six SVMs, on the first draw of points that gives each plot its telltale look."""
    y = np.array([float(label) for _, label, size in CLUSTERS for _ in range(size)])
    centres = np.array([centre for centre, _, size in CLUSTERS for _ in range(size)])
    for _ in range(500):
        angle = rng.uniform(0, 2 * np.pi)
        rotation = [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]
        X = _scattered(centres, rng) @ rotation
        with suppress(QuadprogError):  # no conic separates these points
            plots = {letter: Trained(plot, X, y) for letter, plot in PLOTS.items()}
            if _are_tellable({PLOTS[letter].scenario: svm for letter, svm in plots.items()}):
                return plots
    raise StaffError("boundaries: no draw of the points gave six plots that can be told apart")


def _scattered(centres: np.ndarray, rng: Generator) -> np.ndarray:
    """A point near each centre, clear of the others so that no marker hides another."""
    X = np.empty((0, 2))
    for centre in centres:
        tries = centre + rng.uniform(-0.75, 0.75, (6, 2))
        room = np.linalg.norm(tries[:, None] - X, axis=2).min(axis=1, initial=0.4)
        X = np.vstack([X, tries[room.argmax()]])
    return X


def _are_tellable(svms: dict[int | None, Trained]) -> bool:
    soft, stiff, quadratic, narrow, wide, spare = (svms[key] for key in (1, 2, 3, 4, 5, None))
    return bool(
        all(np.isfinite(svm.bias) for svm in svms.values())
        and soft.width() > 2 * stiff.width()
        and soft.support.sum() > 2 * stiff.support.sum()
        and narrow.support.mean() > 0.85
        and wide.support.mean() < 0.3
        and spare.margins.min() < -0.3
        and quadratic.exits() == 4
        and wide.exits() == 0
        and wide.convexity() < 0.93
        and spare.bend() > 1
    )


def handout_files(source: Source) -> dict[str, bytes]:
    from matplotlib.figure import Figure

    figure = Figure((13.5, 9.3), layout="constrained")
    plots = trained_plots(source.rng("boundaries"))
    for axes, letter in zip(figure.subplots(2, 3).flat, sorted(plots), strict=True):
        _draw(axes, plots[letter])
        axes.set(title=f"({letter})", aspect=1)
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=100)
    return {"figures/boundaries.png": image.getvalue()}


def _draw(axes: Any, svm: Trained) -> None:
    from checks.pictures.style import BLUE, GREY, ORANGE

    axes.contourf(AXIS, AXIS, svm.surface, [-1e9, 0, 1e9], colors=[BLUE, ORANGE], alpha=0.12)
    axes.contour(AXIS, AXIS, svm.surface, [0], colors="black", linewidths=1.6)
    axes.contour(AXIS, AXIS, svm.surface, [-1, 1], colors=GREY, linewidths=0.8, linestyles="--")
    for label, colour, marker in ((-1, BLUE, "o"), (1, ORANGE, "s")):
        for rows, face in ((~svm.support, "white"), (svm.support, colour)):
            points = svm.X[rows & (svm.y == label)]
            axes.plot(*points.T, marker, color=colour, markerfacecolor=face, markersize=5.5)
