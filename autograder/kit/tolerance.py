"""Named limits on error. The audit records what each one measures, to show how much room it has."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import numpy as np

from autograder.kit.rubric import mistake_id


@dataclass(frozen=True)
class Tolerance:
    name: str
    limit: float

    def allows(self, error: float) -> bool:
        """Whether `error` is small enough. NaN is not."""
        error = math.inf if math.isnan(error) else abs(float(error))
        if (worst := _recorded.get()) is not None:
            worst[self] = max(worst.get(self, 0), error)
        return error <= self.limit

    def matches(
        self, value: Any, slips: Mapping[str, Any], scale: float | None = None
    ) -> list[str]:
        """The ids of those `slips`, outputs of known mistakes, that `value` equals.

        Several forms of one mistake have the keys "id/form".
        """
        near = (key for key, slip in slips.items() if distance(value, slip, scale) <= self.limit)
        return [mistake_id(key) for key in near]


def distance(value: Any, expected: Any, scale: float | None = None) -> float:
    """The largest difference, over `scale` or else over the largest expected magnitude."""
    value, expected = np.asarray(value, float), np.asarray(expected, float)
    if value.shape != expected.shape:
        return math.inf
    scale = scale or np.abs(expected).max(initial=0) or 1
    return float(np.abs(value - expected).max(initial=0) / scale)


_recorded: ContextVar[dict[Tolerance, float] | None] = ContextVar("recorded", default=None)


@contextmanager
def recording() -> Iterator[dict[Tolerance, float]]:
    """Collects the largest error that each tolerance is shown."""
    worst: dict[Tolerance, float] = {}
    token = _recorded.set(worst)
    try:
        yield worst
    finally:
        _recorded.reset(token)
