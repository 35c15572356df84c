def dual_qp(X, y, C):
    return {"H": X, "f": -1, "lb": 0, "ub": 1}
