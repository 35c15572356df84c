def dual_qp(X, y, C):
    n = len(y)
    H = [[0.0] * n for _ in y]
    for i in range(n):
        for j in range(i, n):
            H[i][j] = (1 if i == j else 2) * y[i] * y[j] * sum(X[i] * X[j])
    return {
        "H": H,
        "f": [-1] * n,
        "A": None,
        "b": None,
        "Aeq": [list(-y)],
        "beq": 0,
        "lb": 0,
        "ub": C,
        "note": "dual",
    }
