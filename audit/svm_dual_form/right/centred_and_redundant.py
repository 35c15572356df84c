from dataclasses import make_dataclass

import numpy as np

QP = make_dataclass("QP", ["H", "f", "A", "b", "Aeq", "beq", "lb", "ub"])


def dual_qp(X, y, C):
    # Where y . alpha = 0, centring X and adding multiples of y change nothing.
    n, X = len(y), X - X.mean(axis=0)
    H, f = np.outer(y, y) * (X @ X.T + 1), -(1 + y)
    A = np.vstack([np.eye(n), np.ones(n), np.zeros(n), np.eye(n)[0]])
    b = np.r_[np.full(n, C), n * C, 0, np.inf]
    return QP(1e-9 * H, 1e-9 * f, A, b, np.array([y, 3 * y]), 0, np.zeros(n), 1e20)
