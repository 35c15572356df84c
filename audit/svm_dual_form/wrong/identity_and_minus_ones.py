import numpy as np


def dual_qp(X, y, C):
    return np.eye(len(y)), -np.ones(len(y))
