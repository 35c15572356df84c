import numpy as np


def dual_qp(X, y, C):
    n, Z = len(y), X * y[:, None]
    A = np.vstack([np.eye(n) / C, -1e-8 * np.eye(n), 1e7 * y, -y / n])
    return [2 * Z @ Z.T, np.full(n, -2), A, np.r_[np.ones(n), np.zeros(n + 2)]]
