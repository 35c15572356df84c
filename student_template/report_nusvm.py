"""What ps3 3.3 asks you to report. Run `python check.py report nusvm`."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

import course_data
from course_data import field
from nusvm import nusvm_train
from toolbox import Kgaussian

with open(Path(__file__).with_name("data") / "data_ps3_2.mat", "rb") as file:
    X, y, X_test, y_test = course_data.read_sets(file)[2]

across, up = np.meshgrid(*np.linspace(X.min(axis=0) - 0.5, X.max(axis=0) + 0.5, 120).T)
_, panels = plt.subplots(1, 5, figsize=(17, 3.6), layout="constrained")
print("  nu  training errors  test error  support vectors")
for nu, panel in zip((0.01, 0.1, 0.3, 0.5, 0.7), panels, strict=True):
    model = nusvm_train(X.copy(), y.copy(), Kgaussian, 1.0, nu)
    alpha, w0 = field(model, "alpha"), field(model, "w0").item()
    train, test, grid = (
        w0 + Kgaussian(rows, X, 1.0) @ (alpha * y)
        for rows in (X, X_test, np.c_[across.ravel(), up.ravel()])
    )
    support = alpha > 1e-6
    errors, test_error = np.sum(y * train <= 0), np.mean(y_test * test <= 0)
    print(f"{nu:4}  {errors:15}  {test_error:10.3f}  {support.sum():15}")
    panel.contour(across, up, grid.reshape(up.shape), levels=[0], colors="black")
    panel.scatter(*X.T, c=y, cmap="coolwarm", s=14)
    panel.plot(*X[support].T, "ko", fillstyle="none", ms=8, mew=0.6)
    panel.set_title(f"nu = {nu}")
plt.savefig("nusvm.png")
print("saved nusvm.png")
