"""Building kernels from kernels (ps3 1.2). The statement is in kernels.md."""

from collections.abc import Callable

import numpy as np

Kernel = Callable[[np.ndarray, np.ndarray], float]
Rule = Callable[..., Kernel]


def product_features(phi1: np.ndarray, phi2: np.ndarray) -> np.ndarray:
    """A point's features under the kernel K1 K2, from its features under K1 and under K2."""
    return np.outer(phi1, phi2).ravel()


def normalised_cubic(
    constant: Kernel, linear: Kernel, scale: Rule, add: Rule, multiply: Rule
) -> Kernel:
    """Build the normalised cubic kernel from `constant` and `linear`, by the three rules alone.

    scale(f, K), add(K1, K2) and multiply(K1, K2) each return a new kernel.
    """
    cosine = scale(lambda x: 1 / np.linalg.norm(x), linear)
    base = add(constant, cosine)
    return multiply(base, multiply(base, base))
