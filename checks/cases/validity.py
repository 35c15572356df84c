"""Where validity.py's feature maps are probed, and the inner products of known mistakes.

Both kernels get the same known values, so that a visible case does not tell which is valid.
"""

from collections.abc import Iterator
from math import comb

import numpy as np
from numpy.polynomial.polynomial import polyval

from autograder.kit import Call, Case, Source
from drivers.validity import evidence

KERNELS = {"first": (1, 2), "second": (-1, 3)}  # (x z + offset) ** degree


def cases(source: Source) -> Iterator[Case]:
    for concealed in (False, True):
        rng = source.rng("validity", concealed)
        # Each power of x z leads at some size, and the odd ones need both signs.
        sizes = np.array([0.1, 0.5, 1, 2, 5, 30]) * rng.uniform(0.8, 1.2, (2, 6))
        probes = np.r_[0, sizes[0], -sizes[1]].round(3)
        for label, (offset, degree) in KERNELS.items():
            yield Case(
                f"{len(probes)} values of x and z",
                {label: Call(f"{label}_kernel", probes, driver=evidence)},
                concealed=concealed,
                probes=probes,
                offset=offset,
                degree=degree,
                slips=_mistaken_products(probes, offset, degree),
            )


def _mistaken_products(probes: np.ndarray, offset: int, degree: int) -> dict[str, np.ndarray]:
    powers = np.arange(degree + 1)
    right = np.array([comb(degree, k) * offset ** (degree - k) for k in range(degree + 1)])
    coefficients = {
        "coefficients_squared": right**2,
        "coefficients_dropped": np.ones(degree + 1),
        "signs_lost": np.abs(right),
    } | {f"term_missing/{k}": right * (powers != k) for k in powers}
    summed = polyval(probes, np.sqrt(np.abs(right)))
    slips = {name: polyval(np.outer(probes, probes), c) for name, c in coefficients.items()}
    return slips | {"features_summed": np.outer(summed, summed)}
