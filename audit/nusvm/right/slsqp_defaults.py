"""SLSQP from zero at its default tolerance, with the most interior vector of each class."""

import numpy as np
from scipy.optimize import minimize


def nusvm_train(X, y, kernel, param, nu):
    n = len(y)
    K = kernel(X, X, param)
    Q = np.outer(y, y) * K
    constraints = [
        {"type": "eq", "fun": lambda a: a @ y, "jac": lambda a: y},
        {"type": "ineq", "fun": lambda a: a.sum() - nu, "jac": lambda a: np.ones(n)},
    ]
    alpha = minimize(
        lambda a: (a @ Q @ a / 2, Q @ a),
        np.zeros(n),
        jac=True,
        bounds=[(0, 1 / n)] * n,
        constraints=constraints,
    ).x
    depth, g = np.minimum(alpha, 1 / n - alpha), K @ (alpha * y)
    plus, minus = (g[np.argmax(depth * (y == label))] for label in (1, -1))
    return {"alpha": alpha.tolist(), "w0": -(plus + minus) / 2, "rho": (plus - minus) / 2}
