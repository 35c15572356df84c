import numpy as np
from cvxopt import matrix, sparse, spdiag


class Program:
    def __init__(self, X, y, C):
        n = len(y)
        self.H, self.f = matrix(np.outer(y, y) * X.dot(X.T)), matrix(-1.0, (n, 1))
        self.A = sparse([spdiag([-1.0] * n), spdiag([1.0] * n)])
        self.b = matrix([0.0] * n + [C] * n)
        self.Aeq, self.beq = matrix(y, (1, n)), matrix(0.0)


def dual_qp(X, y, C):
    return Program(X, y, C)
