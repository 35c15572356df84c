import numpy as np


def dual_qp(X, y, C):
    X, y = np.matrix(X, np.float32), np.matrix(y, np.float32)
    H = np.multiply(y.T * y, X * X.T) / (C * y.size)
    f = np.full(y.shape, -1 / (C * y.size), np.float32)
    return H, f, np.empty((0, y.size)), np.empty(0), y, 0.0, 1e-9, np.float32(C)
