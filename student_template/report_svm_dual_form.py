"""Your dual of hw2 5.1 on four points. Run `python check.py report svm_dual_form`."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from svm_dual_form import dual_qp
from toolbox import quadprog

NAMES = ("H", "f", "A", "b", "Aeq", "beq", "lb", "ub")

X, y, C = np.array([[0.0, 1], [2, 2], [1, 0], [3, 1]]), np.array([1.0, 1, -1, -1]), 0.8
print(f"X =\n{X}\ny = {y}\nC = {C}\n")

qp: Any = dual_qp(X, y, C)
if not isinstance(qp, Mapping):
    named = {name: getattr(qp, name, None) for name in NAMES}
    qp = named if hasattr(qp, "H") else dict(zip(NAMES, qp, strict=False))
parts = {name: qp[name] for name in NAMES if qp.get(name) is not None}
for name, part in parts.items():
    print(f"{name} =\n{part.toarray() if hasattr(part, 'toarray') else part}")

alpha, minimum = quadprog(**parts)
print(f"\nalpha = {alpha.round(4)}\nminimum = {minimum:.4f}")
