"""What hw2 3.3.2 asks you to report. Run `python check.py report adaboost`."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

import course_data
from adaboost import adaboost, predict
from course_data import vector

DATA = Path(__file__).with_name("data")

with open(DATA / "train.txt", "rb") as train, open(DATA / "test.txt", "rb") as test:
    (X, y), X_test = course_data.read_train(train), course_data.read_test(test)

weights, chosen = adaboost(X.copy(), y.copy(), 50)
alphas, table = vector(weights), vector(chosen).reshape(-1, 4).tolist()
stumps = [(int(dim), threshold, int(left), int(right)) for dim, threshold, left, right in table]
for number, (alpha, (dim, threshold, left, _)) in enumerate(zip(alphas, stumps, strict=True), 1):
    print(f"round {number:2}: alpha {alpha:.4f}, x[{dim}] <= {threshold:g} gives {left:+}")

fitted, labels = (
    vector(predict(alphas.copy(), stumps.copy(), rows.copy())) for rows in (X, X_test)
)
print("training errors:", np.sum(fitted != y))

for label, test_style, train_style in ((1, "mo", "r+"), (-1, "gx", "b*")):
    plt.plot(*X_test[labels == label].T, test_style, ms=1.5, alpha=0.4, label=f"test {label:+}")
    plt.plot(*X[y == label].T, train_style, ms=12, mew=2, zorder=3, label=f"training {label:+}")
plt.legend(loc="upper center", bbox_to_anchor=(0.5, 1.1), ncols=4)
plt.savefig("adaboost.png")
print("saved adaboost.png")
