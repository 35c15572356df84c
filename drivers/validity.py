"""Runs in the sandbox, which a feature map cannot leave: only its values do."""

from collections.abc import Callable
from typing import Any

import numpy as np


def evidence(question: Callable[[], Any], probes: np.ndarray) -> dict[str, Any]:
    given = question()
    if callable(given):
        return {"features": [given(x) for x in probes.tolist()]}
    return {"points": given}
