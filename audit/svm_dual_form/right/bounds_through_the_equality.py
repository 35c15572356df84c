import numpy as np


def dual_qp(X, y, C):
    # Each bound has the equality added to it, so no row is in one variable alone.
    n, Z = len(y), y[:, None] * X
    A, b = np.r_[np.eye(n), -np.eye(n)] + y / 2, np.repeat([C, 0], n)
    return {"H": Z @ Z.T, "f": -1, "A": A, "b": b, "Aeq": y, "beq": 0}
