"""Whether a threshold or a straight line separates two classes, decided exactly.

The linear program y (w.x + b) >= 1 is feasible just when the classes' convex hulls are disjoint.
A solver decides that to a tolerance, and so rejects features that span many orders of magnitude,
such as exp(-|x|^2). In two dimensions the hulls can be compared in whole numbers instead.
"""

import numpy as np

# Each value may be off by this share of itself. Otherwise rounding errors, which follow the size
# of x, could separate points that lie on one line.
BLUR = 1e-12

Point = tuple[int, int]


def is_separable(features: np.ndarray, y: np.ndarray) -> bool:
    """For one or two finite features in each row, and labels of -1 and +1."""
    columns = [_whole_numbers(column) for column in features.T] + [[0] * len(y)]
    points = list(zip(columns[0], columns[1], strict=True))
    first, second = (
        _hull(_blurred([points[row] for row in np.flatnonzero(y == label)])) for label in (-1, 1)
    )
    return _an_edge_excludes(first, second) or _an_edge_excludes(second, first)


def _whole_numbers(column: np.ndarray) -> list[int]:
    """The column times a power of two, so large that a unit is far below any value's blur."""
    ratios = [value.as_integer_ratio() for value in column.tolist()]
    scale = max(denominator for _, denominator in ratios) << 64
    return [numerator * (scale // denominator) for numerator, denominator in ratios]


def _blurred(points: list[Point]) -> list[Point]:
    """The corners of a box round each point. No box is flat, so neither is their hull."""
    parts = round(1 / BLUR)

    def ends(value: int) -> tuple[int, int]:
        reach = abs(value) // parts + 1
        return value - reach, value + reach

    return [(left, up) for u, v in points for left in ends(u) for up in ends(v)]


def _hull(points: list[Point]) -> list[Point]:
    """The convex hull, anticlockwise, by the monotone chain."""

    def half(ordered: list[Point]) -> list[Point]:
        chain: list[Point] = []
        for point in ordered:
            while len(chain) > 1 and _turn(chain[-2], chain[-1], point) <= 0:
                chain.pop()
            chain.append(point)
        return chain[:-1]

    ordered = sorted(set(points))
    return half(ordered) + half(ordered[::-1])


def _an_edge_excludes(hull: list[Point], others: list[Point]) -> bool:
    edges = zip(hull, hull[1:] + hull[:1], strict=True)
    return any(all(_turn(start, end, point) < 0 for point in others) for start, end in edges)


def _turn(a: Point, b: Point, c: Point) -> int:
    """Positive if c is to the left of the line from a to b."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
