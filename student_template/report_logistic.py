"""Both models of hw2 4 on the same ratings. Run `python check.py report logistic`."""

from typing import Any

import numpy as np

import logistic
from course_data import number, vector

rng = np.random.default_rng(0)
X = rng.standard_normal((1120, 2))
y = np.searchsorted([-1.5, 0, 1.5], X @ [1, -0.5] + rng.logistic(size=len(X)))
train, test = (X[:120], y[:120]), (X[120:], y[120:])


def copies(*arrays: np.ndarray) -> list[np.ndarray]:
    """Your functions may change their arguments."""
    return [array.copy() for array in arrays]


def show(likelihood: Any, gradient: Any, **weights: np.ndarray) -> None:
    for name, value in weights.items():
        print(f"{name} =\n{value.round(3)}")
    for name, (rows, labels) in (("training", train), ("test", test)):
        total = number(likelihood(*copies(*weights.values(), rows, labels)))
        print(f"{name} log-likelihood: {total:.2f} ({total / len(labels):.4f} a row)")
    largest = np.abs(vector(gradient(*copies(*weights.values(), *train)))).max()
    print(f"largest entry of the gradient: {largest:.2g}\n")


print("Multinomial")
W = vector(logistic.multinomial_fit(train[0].copy(), train[1].copy(), 4)).reshape(4, -1)
show(logistic.multinomial_log_likelihood, logistic.multinomial_gradient, W=W)

print("Ordinal")
w, alpha = map(vector, logistic.ordinal_fit(train[0].copy(), train[1].copy(), 4))
show(logistic.ordinal_log_likelihood, logistic.ordinal_gradient, w=w, alpha=alpha)
