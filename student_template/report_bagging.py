"""What bagging does to bias and variance (hw2 3.2). Run `python check.py report bagging`."""

from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np

from bagging import bagged_predict, decompose
from course_data import field, vector


def line(X: np.ndarray, y: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    coefficients = np.polyfit(vector(X), vector(y), 1)
    return lambda rows: np.polyval(coefficients, vector(rows))


def neighbour(X: np.ndarray, y: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    points, labels = vector(X), vector(y)
    return lambda rows: labels[np.abs(points - vector(rows)[:, None]).argmin(axis=1)]


rng = np.random.default_rng(0)
inputs = rng.uniform(-3, 3, (200, 30, 1))
sets = [(X, np.sin(X[:, 0]) + rng.normal(0, 0.4, len(X))) for X in inputs]
X_test = np.linspace(-3, 3, 50)[:, None]
truth, noise = np.sin(X_test[:, 0]), rng.normal(0, 0.4, (500, len(X_test)))
observed = truth + np.r_[noise, -noise]

_, panels = plt.subplots(1, 4, figsize=(14, 3.4), sharey=True, layout="constrained")
runs = {}
for learn in (line, neighbour):
    runs[learn.__name__] = [learn(X, y)(X_test) for X, y in sets]
    runs[f"bagged {learn.__name__}"] = [
        vector(bagged_predict(learn, X.copy(), y.copy(), 25, X_test.copy())) for X, y in sets
    ]
print(f"{'':16}    bias^2  variance     noise     total")
for (title, predictions), panel in zip(runs.items(), panels, strict=True):
    record = decompose(np.array(predictions), truth.copy(), observed.copy())
    parts = field(record, "bias") ** 2, field(record, "variance"), field(record, "noise")
    print(f"{title:16}", *(f"{np.mean(part):9.4f}" for part in (*parts, sum(parts))))
    panel.stackplot(X_test[:, 0], *parts, labels=["bias^2", "variance", "noise"])
    panel.set(title=title, xlabel="x")
panels[-1].legend()
plt.savefig("bagging.png")
print("saved bagging.png")
