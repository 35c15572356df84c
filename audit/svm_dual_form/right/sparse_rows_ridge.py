from collections import namedtuple

import numpy as np
import scipy.sparse as sp

QP = namedtuple("QP", "Aeq beq A b f H")


def dual_qp(X, y, C):
    n, Z = len(y), sp.csr_matrix(y[:, None] * X)
    A, b = sp.vstack([-sp.eye(n), sp.eye(n)]), np.r_[np.zeros(n), np.full(n, C)]
    return QP(sp.coo_array(y[None]), np.zeros(1), A, b, -np.ones(n), Z @ Z.T + 1e-6 * sp.eye(n))
