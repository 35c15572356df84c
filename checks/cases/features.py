"""The three data sets of features.py: their shapes, the handout's points, and fresh ones.

The shapes are fixed, so that one answer holds for every seed. The handout's points trace each
shape's edge, and fresh points keep further in: so a smooth transformation that separates the
former is not caught out by the latter, while one that has memorised them is.
"""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from autograder.kit import Call, Case, Source
from drivers.features import each_pair, each_point

EDGE, INSET = 0.02, 0.15  # how far inside its shape an edge point is, and any other point


class Band(NamedTuple):
    """The points whose level is between `low` and `high`."""

    low: float
    high: float
    label: int


@dataclass(frozen=True)
class Shapes:
    """Intervals of x or, given a centre, of the distance from it."""

    bands: list[Band]
    centre: tuple[float, float] | None = None

    def levels(self, X: np.ndarray) -> np.ndarray:
        return X[:, 0] if self.centre is None else np.linalg.norm(X - self.centre, axis=1)

    def labels(self, X: np.ndarray, inset: float = 0) -> np.ndarray:
        """0 for a point that is not `inset` deep in any shape."""
        levels = self.levels(X)
        inside = [(low + inset <= levels) & (levels <= high - inset) for low, high, _ in self.bands]
        return np.select(inside, [float(band.label) for band in self.bands])

    def inner_points(self, rng: Generator, each: int) -> np.ndarray:
        levels = [rng.uniform(low + INSET, high - INSET, each) for low, high, _ in self.bands]
        return np.vstack([self._at(level, rng) for level in levels])

    def edge_points(self, rng: Generator) -> np.ndarray:
        edges = [edge for low, high, _ in self.bands for edge in (low + EDGE, high - EDGE)]
        counts = [1 if self.centre is None else 1 + int(10 * edge) for edge in edges]
        return np.vstack([self._at(np.full(n, e), rng) for n, e in zip(counts, edges, strict=True)])

    def _at(self, levels: np.ndarray, rng: Generator) -> np.ndarray:
        if self.centre is None:
            return levels[:, None]
        angles = 2 * np.pi * (np.arange(len(levels)) / len(levels) + rng.random())
        return self.centre + levels[:, None] * np.c_[np.cos(angles), np.sin(angles)]


SETS = {
    "line": Shapes([Band(-3, -1, -1), Band(1, 3, 1), Band(5, 7, -1)]),
    "disc": Shapes([Band(0, 1, 1), Band(2.5, 3.5, -1)], centre=(1, -1)),
    "rings": Shapes([Band(0, 1, -1), Band(2, 3, 1), Band(4, 5, -1)], centre=(0, 0)),
}
QUESTIONS = {"line": ("1d", "2d"), "disc": ("1d",), "rings": ("2d",)}


def cases(source: Source) -> Iterator[Case]:
    for concealed in (False, True):
        rng = source.rng("features", concealed)
        for name, shapes in SETS.items():
            X = np.vstack([_handout_points(source, name), shapes.inner_points(rng, 40)])
            twins = {}
            for mistake, (points, moved) in _twins(shapes, rng):
                twins[mistake] = len(X) + np.arange(2 * len(points)).reshape(2, -1)
                X = np.vstack([X, points, moved])
            order = rng.permutation(len(X))  # so that a point's turn says nothing of its label
            X, twins = X[order], {key: order.argsort()[rows] for key, rows in twins.items()}
            calls = {
                f"{name}_{size}": Call(f"{name}_to_{size}", X, driver=each_point)
                for size in QUESTIONS[name]
            }
            title = f"{len(X)} points of `{name}`"
            yield Case(title, calls, concealed=concealed, X=X, y=shapes.labels(X), twins=twins)
        X = rng.permutation(SETS["rings"].inner_points(rng, 7))
        calls = {
            "mapped": Call("rings_to_2d", X, driver=each_point),
            "kernel": Call("rings_kernel", X, driver=each_pair),
        }
        yield Case(f"all pairs of {len(X)} points of `rings`", calls, concealed=concealed, X=X)


def _handout_points(source: Source, name: str) -> np.ndarray:
    rng, shapes = source.rng(f"features {name}"), SETS[name]
    inner = shapes.inner_points(rng, 8 if shapes.centre is None else 30)
    return np.vstack([shapes.edge_points(rng), inner]).round(8)


def _twins(shapes: Shapes, rng: Generator) -> Iterator[tuple[str, tuple[np.ndarray, np.ndarray]]]:
    """Pairs of points from opposite classes, to which a known mistake gives equal features."""
    if shapes.centre is None:
        return
    X = rng.permutation(shapes.inner_points(rng, 200))
    others = rng.permutation(X)
    for mistake, moved in {
        "coordinate_ignored/x1": np.c_[others[:, 0], X[:, 1]],
        "coordinate_ignored/x2": np.c_[X[:, 0], others[:, 1]],
        "wrong_centre": -X,
    }.items():
        rows = np.flatnonzero(shapes.labels(moved, INSET) == -shapes.labels(X))[:6]
        if len(rows):
            yield mistake, (X[rows], moved[rows])


def handout_files(source: Source) -> dict[str, bytes]:
    from matplotlib.figure import Figure

    figure = Figure((10, 7), layout="constrained")
    panels = figure.subplot_mosaic([["line", "line"], ["disc", "rings"]], height_ratios=[1, 5])
    files = {}
    for name, shapes in SETS.items():
        X = _handout_points(source, name)
        header = "x,label" if shapes.centre is None else "x1,x2,label"
        table = io.BytesIO()
        np.savetxt(table, np.c_[X, shapes.labels(X)], "%.10g", ",", header=header, comments="")
        files[f"data/features_{name}.csv"] = table.getvalue()
        _draw(panels[name], name, shapes, X)
    figure.legend(
        panels["line"].lines, ["class -1", "class +1"], loc="outside lower center", ncols=2
    )
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=100)
    return files | {"figures/features.png": image.getvalue()}


def _draw(axes: Any, name: str, shapes: Shapes, X: np.ndarray) -> None:
    from matplotlib.patches import Rectangle, Wedge

    from checks.pictures.style import BLUE, ORANGE, draw_points

    for low, high, label in shapes.bands:
        look: dict[str, Any] = {"color": ORANGE if label > 0 else BLUE, "alpha": 0.2, "lw": 0}
        if shapes.centre is None:
            axes.add_patch(Rectangle((low, -0.5), high - low, 1, **look))
        else:
            axes.add_patch(Wedge(shapes.centre, high, 0, 360, width=high - low, **look))
    if shapes.centre is None:
        draw_points(axes, np.c_[X, 0 * X], shapes.labels(X), 5)
        axes.set(xlabel="x", xticks=range(-4, 9), yticks=[], ylim=(-1, 1))
    else:
        draw_points(axes, X, shapes.labels(X), 3.5)
        axes.set(xlabel="x1", ylabel="x2", xticks=range(-5, 6), yticks=range(-5, 6), aspect=1)
        axes.set(xlim=(-5.5, 5.5), ylim=(-5.5, 5.5))
    axes.set(title=name, axisbelow=True)
    axes.grid(color="0.85")
