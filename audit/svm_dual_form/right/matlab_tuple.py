import numpy as np


def dual_qp(X, y, C):
    n, Y = len(y), np.diag(y)
    ones = np.ones((n, 1))
    return Y @ X @ X.T @ Y, -ones, [], [], y.reshape(-1, 1), [0], 0 * ones, C * ones
