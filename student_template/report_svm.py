"""What hw2 5.2 asks you to report. Run `python check.py report svm`."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

import course_data
from course_data import field, number
from svm import error_rate, margin_points, svm_dual, svm_primal

with open(Path(__file__).with_name("data") / "news.mat", "rb") as file:
    X, y, X_test, y_test = course_data.read_news(file)

primal, dual = svm_primal(X.copy(), y.copy(), 1.0), svm_dual(X.copy(), y.copy(), 1.0)
primal_beta = field(primal, "beta")
print(f"primal objective: {field(primal, 'objective').item():.4f}")
print(f"dual objective: {abs(field(dual, 'objective').item()):.4f}")

alpha, beta, beta0 = field(dual, "alpha"), field(dual, "beta"), field(dual, "beta0").item()
print(f"correlation of the betas: {np.corrcoef(primal_beta, beta)[0, 1]:.6f}")
print("training error rate:", number(error_rate(beta.copy(), beta0, X.copy(), y.copy())))
print("test error rate:", number(error_rate(beta.copy(), beta0, X_test, y_test)))

points = margin_points(beta.copy(), beta0, X, y)
for name in ("misclassified", "within_margin"):
    rows = np.unique(field(points, name)).astype(int)
    print(f"{name}: {len(rows)} points")
    for row in rows:
        print(f"  row {row}: alpha = {alpha[row]:.4f}")

plt.plot(primal_beta, beta, ".")
plt.xlabel("primal beta")
plt.ylabel("dual beta")
plt.savefig("svm.png")
print("saved svm.png")
