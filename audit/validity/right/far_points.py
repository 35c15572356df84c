"""Single precision, and an eigenvalue that floating point would miss."""

import numpy as np


def first_kernel():
    return lambda x: np.kron([x, 1], [x, 1]).astype(np.float32)


def second_kernel():
    return [1e6, 1e6 + 1]
