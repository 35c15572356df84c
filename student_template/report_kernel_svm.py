"""What ps3 2.1 and 2.2 ask you to report. Run `python check.py report kernel_svm`."""

import re
from collections.abc import Mapping
from dataclasses import is_dataclass
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

from course_data import field, read_sets
from kernel_svm import best_kernels, digit_errors, logistic_train
from svmtools import svm_test
from toolbox import Kgaussian, Klinear, Kpoly

KERNELS: dict[str, Any] = {
    "linear": (Klinear, None),
    "quadratic": (Kpoly, 2),
    "gaussian": (Kgaussian, 1),
}
# A part of each name that the grader accepts for a kernel.
SPELLINGS = {"linear": "lin", "quadratic": "quad|poly", "gaussian": "gauss|rbf|radial"}


def chosen_kernels() -> list[str]:
    """From a dict with keys such as 1 or "set 1", or from a sequence of the three."""
    choices: Any = best_kernels()
    if is_dataclass(choices):
        choices = vars(choices)
    pairs = choices.items() if isinstance(choices, Mapping) else enumerate(choices, 1)
    texts = {letters(key).removeprefix("set"): letters(choice) for key, choice in pairs}
    names = []
    for key in "123":
        found = [name for name, part in SPELLINGS.items() if re.search(part, texts.get(key, ""))]
        if len(found) != 1:
            raise SystemExit(f"To plot, best_kernels() must map {key} to one of {list(KERNELS)}.")
        names += found
    return names


def letters(text: Any) -> str:
    return re.sub("[^a-z0-9]", "", str(text).lower())


with open(Path(__file__).with_name("data") / "data_ps3_2.mat", "rb") as file:
    sets = read_sets(file)

_, panels = plt.subplots(1, 3, figsize=(15, 4.8), layout="constrained")
for number, (name, panel) in enumerate(zip(chosen_kernels(), panels, strict=True), 1):
    kernel, param = KERNELS[name]
    error = svm_test(*sets[number], kernel, param, 1000, panel)
    panel.set_title(f"Set {number}, {name}\n{panel.get_title()}")
    print(f"2.1  set {number}, {name} SVM: test error {error:.4f}")
plt.savefig("kernel_svm.png")
print("saved kernel_svm.png")

X, y, X_test, y_test = sets[4]
errors = digit_errors(X.copy(), y.copy(), X_test.copy(), y_test.copy())
for name in KERNELS:
    print(f"2.2  set 4, {name} SVM: test error {field(errors, name).item():.4f}")
fitted = logistic_train(X, y)
labels = np.where(X_test @ field(fitted, "w") + field(fitted, "w0") > 0, 1, -1)
print(f"2.2  set 4, logistic regression: test error {np.mean(labels != y_test):.4f}")
