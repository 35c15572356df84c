"""Built with numpy."""

import numpy as np


def matching():
    return dict(zip(np.arange(1, 6), np.array(["e", "b", "f", "d", "a"]), strict=True))
