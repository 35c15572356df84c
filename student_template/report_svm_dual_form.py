"""Your dual of hw2 5.1 on four points. Run `python check.py report svm_dual_form`."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from course_data import vector
from svm_dual_form import dual_qp
from toolbox import quadprog

NAMES = ("H", "f", "A", "b", "Aeq", "beq", "lb", "ub")

X, y, C = np.array([[0.0, 1], [2, 2], [1, 0], [3, 1]]), np.array([1.0, 1, -1, -1]), 0.8
print(f"X =\n{X}\ny = {y}\nC = {C}\n")

qp: Any = dual_qp(X, y, C)
if not isinstance(qp, Mapping):
    named = {name: getattr(qp, name, None) for name in NAMES}
    qp = named if hasattr(qp, "f") else dict(zip(NAMES, qp, strict=False))
parts: dict[str, Any] = {}
for name in NAMES:
    if qp.get(name) is not None and (part := vector(qp[name])).size:
        is_matrix = name in ("H", "A", "Aeq")
        parts[name] = part.reshape(-1, len(y)) if is_matrix else part.squeeze()
        print(f"{name} =\n{parts[name]}")

alpha, minimum = quadprog(**parts)
print(f"\nalpha = {alpha.round(4)}\nminimum = {minimum:.4f}")
