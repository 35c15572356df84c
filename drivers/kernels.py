"""Runs the functions of kernels.py, and writes down how a kernel was built."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np


def on_each_point(function: Callable[..., Any], first: np.ndarray, second: np.ndarray) -> list[Any]:
    return [function(phi1, phi2) for phi1, phi2 in zip(first, second, strict=True)]


@dataclass(frozen=True, eq=False)
class Kernel:
    """A kernel that remembers the rule and the kernels that it came from."""

    rule: str
    parts: tuple[Any, ...] = ()
    f: Any = None

    def __call__(self, x: np.ndarray, z: np.ndarray) -> Any:
        values = [part(x, z) for part in self.parts]
        if self.rule == "scale":
            return self.f(x) * values[0] * self.f(z)
        if self.rule == "linear":
            return np.dot(x, z)
        return sum(values) if self.rule == "add" else math.prod(values)  # of no parts, it is 1


def scale(f: Any, K: Any) -> Kernel:
    if isinstance(f, Kernel) or not callable(f):
        raise TypeError("scale(f, K) takes a function of one point, and then a kernel")
    return Kernel("scale", (K,), f)


def add(K1: Any, K2: Any, *more: Any) -> Kernel:
    return Kernel("add", (K1, K2, *more))


def multiply(K1: Any, K2: Any, *more: Any) -> Kernel:
    return Kernel("multiply", (K1, K2, *more))


def construction(build: Callable[..., Any], X: np.ndarray) -> list[dict[str, Any]]:
    """The steps that lead to the kernel, each after its parts, with each f taken at X's rows."""
    steps: list[dict[str, Any]] = []
    numbers: dict[int, int] = {}

    def number(kernel: Any) -> int:
        if id(kernel) not in numbers:
            if isinstance(kernel, Kernel):
                parts = [number(part) for part in kernel.parts]
                f = [kernel.f(x.copy()) for x in X] if kernel.rule == "scale" else []
                steps.append({"rule": kernel.rule, "parts": parts, "f": f})
            else:
                steps.append({"rule": "own function" if callable(kernel) else "no kernel"})
            numbers[id(kernel)] = len(steps) - 1
        return numbers[id(kernel)]

    number(build(Kernel("constant"), Kernel("linear"), scale, add, multiply))
    return steps
