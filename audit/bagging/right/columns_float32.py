import numpy as np


def decompose(predictions, truth, observed):
    P, f, Y = (np.float32(a).T for a in (predictions, truth[None], observed))
    return {
        "bias": P.mean(axis=1, keepdims=True) - f,
        "variance": P.var(axis=1, keepdims=True),
        "noise": np.square(Y - f).mean(axis=1, keepdims=True),
    }


def bootstrap(X, y):
    data = np.column_stack([X, y]).astype(np.float32)
    data = data[np.random.choice(len(data), len(data))]
    return data[:, :-1], data[:, -1:]


def bagged_predict(learn, X, y, B, X_test):
    votes = np.column_stack([learn(*bootstrap(X, y))(X_test) for _ in range(B)])
    return votes @ np.full((B, 1), 1 / B)
