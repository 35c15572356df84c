"""What ps3 1.2 asks you to report. Run `python check.py report kernels`."""

import itertools
from typing import Any

import numpy as np

from course_data import number, vector
from kernels import normalised_cubic, product_features

x, z = np.array([1.0, 2.0, -2.0]), np.array([3.0, 0.0, 1.0])

# K1 is the linear kernel, and K2 has the squares of the first two coordinates as its features.
of_x, of_z = (vector(product_features(point.copy(), point[:2] ** 2)) for point in (x, z))
print(f"1.2a  inner product {of_x @ of_z:.6g}, K1 K2 {(x @ z) * (x[:2] ** 2 @ z[:2] ** 2):.6g}")

numbers = itertools.count()


def named(description: str, kernel: Any) -> Any:
    kernel.name = f"K{next(numbers)}"
    print(f"1.2b  {kernel.name} = {description}")
    return kernel


def names(kernels: Any) -> str:
    return " and ".join(getattr(K, "name", "a function that no rule made") for K in kernels)


def scale(f: Any, K: Any) -> Any:
    return named(
        f"scaling of {names([K])}",
        lambda x, z: number(f(np.copy(x))) * K(x, z) * number(f(np.copy(z))),
    )


def add(K1: Any, K2: Any, *more: Any) -> Any:
    Ks = (K1, K2, *more)
    return named(f"sum of {names(Ks)}", lambda x, z: sum(K(x, z) for K in Ks))


def multiply(K1: Any, K2: Any, *more: Any) -> Any:
    Ks = (K1, K2, *more)
    return named(f"product of {names(Ks)}", lambda x, z: np.prod([K(x, z) for K in Ks]))


constant, linear = named("constant", lambda x, z: 1.0), named("linear", lambda x, z: np.dot(x, z))
cubic = normalised_cubic(constant, linear, scale, add, multiply)
target = (1 + x @ z / np.sqrt((x @ x) * (z @ z))) ** 3
print(f"1.2b  your kernel {cubic(x, z):.6g}, the target {target:.6g}")
