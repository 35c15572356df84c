"""Reads what a student's feature map returned for each of a list of points."""

import numpy as np

from autograder.kit import Answer, Failure, Mistake
from autograder.wire import Opaque

NOT_REAL = Mistake(
    "A feature is not a finite real number. Look for a root or a logarithm of a negative number, "
    "and for overflow.",
    "math domain error|expected a (nonnegative|positive) input|math range error",
)


def read_features(results: Answer, count: int, name: str) -> np.ndarray:
    """A row for each of `count` points. A rubric that calls this lists the mistake `not_real`."""
    values = [item.value for item in results.items(count)]
    if any(map(_is_complex, values)):
        raise Failure(f"{name} returns complex numbers; expected real ones.", "not_real")
    rows = [Answer(value, f"what {name} returns").vector(finite=False) for value in values]
    sizes = sorted({len(row) for row in rows})
    if len(sizes) > 1:
        raise Failure(
            f"{name} returns from {sizes[0]} to {sizes[-1]} features; expected equally many for "
            "every point."
        )
    features = np.array(rows)
    if bad := np.sum(~np.isfinite(features).all(axis=1)):
        raise Failure(
            f"{name} returns NaN or infinity for {bad} of {count} points; expected finite numbers.",
            "not_real",
        )
    return features


def _is_complex(value: object) -> bool:
    """Complex numbers do not leave the sandbox; only the name of their type does."""
    if isinstance(value, list):
        return any(map(_is_complex, value))
    return isinstance(value, Opaque) and value.type_name.startswith("complex")
