"""Both models of hw2 4 on the same ratings. Run `python check.py report logistic`."""

from typing import Any

import numpy as np

import logistic

rng = np.random.default_rng(0)
X = rng.standard_normal((1120, 2))
y = np.searchsorted([-1.5, 0, 1.5], X @ [1, -0.5] + rng.logistic(size=len(X)))
train, test = (X[:120], y[:120]), (X[120:], y[120:])


def show(likelihood: Any, gradient: Any, **weights: np.ndarray) -> None:
    for name, value in weights.items():
        print(f"{name} =\n{value.round(3)}")
    for name, (rows, labels) in (("training", train), ("test", test)):
        total = np.asarray(likelihood(*weights.values(), rows, labels)).item()
        print(f"{name} log-likelihood: {total:.2f} ({total / len(labels):.4f} a row)")
    largest = max(np.abs(part).max() for part in gradient(*weights.values(), *train))
    print(f"largest entry of the gradient: {largest:.2g}\n")


print("Multinomial")
W = np.asarray(logistic.multinomial_fit(*train, 4))
show(logistic.multinomial_log_likelihood, logistic.multinomial_gradient, W=W)

print("Ordinal")
w, alpha = map(np.ravel, logistic.ordinal_fit(*train, 4))
show(logistic.ordinal_log_likelihood, logistic.ordinal_gradient, w=w, alpha=alpha)
