"""SCS at its defaults on n * alpha; one free vector from each class, and a list returned."""

import cvxpy as cp
import numpy as np


def nusvm_train(X, y, kernel, param, nu):
    n = len(y)
    K = kernel(X, X, param)
    u = cp.Variable(n)
    cost = 0.5 * cp.quad_form(cp.multiply(y, u), cp.psd_wrap(K))
    constraints = [u >= 0, u <= 1, y @ u == 0, cp.sum(u) == nu * n]
    cp.Problem(cp.Minimize(cost), constraints).solve(solver=cp.SCS)
    alpha = np.clip(u.value, 0, 1) / n

    # The vector furthest from both bounds is the safest one to trust.
    depth = np.minimum(alpha, 1 / n - alpha)
    i, j = np.where(y > 0, depth, -1).argmax(), np.where(y < 0, depth, -1).argmax()
    score = K @ (alpha * y)
    rho = float(score[i] - score[j]) / 2
    return {"alpha": alpha.tolist(), "w0": rho - float(score[i]), "rho": rho}
