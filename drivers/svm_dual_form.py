"""Runs beside svm_dual_form.py, and names the parts of its result."""

from collections.abc import Callable, Mapping
from typing import Any

PARTS = ("H", "f", "A", "b", "Aeq", "beq", "lb", "ub")


def by_name(dual_qp: Callable[..., Any], *args: Any) -> Any:
    """A tuple or a record as a dict of all eight parts. Anything else is left for the rubric."""
    qp = dual_qp(*args)
    if hasattr(qp, "H") and hasattr(qp, "f"):
        qp = {name: getattr(qp, name, None) for name in PARTS}
    elif isinstance(qp, tuple | list) and 2 <= len(qp) <= len(PARTS):
        qp = dict(zip(PARTS, qp, strict=False))
    return {name: qp.get(name) for name in PARTS} if isinstance(qp, Mapping) else qp
