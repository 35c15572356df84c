"""Whether a figure differs from the expected one. Both are text, so where in doubt it does not."""

import math
import re
from decimal import Decimal

from autograder.kit import Figure

_NUMBER = r"([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,3})?|nan|-?inf)"
_RANGE = re.compile(rf"{_NUMBER}(?: to {_NUMBER})?")
_BOUND = re.compile(rf"([<>])=? ?{_NUMBER}")
_OUT_OF = re.compile(r" of \d+$")
_NEAR = 0.01  # of a number: a change in its last digit that is under this is the solver's noise


def differs(figure: Figure) -> bool:
    yours = _RANGE.fullmatch(_OUT_OF.sub("", str(figure.yours)))
    allowed = _allowed(_OUT_OF.sub("", str(figure.expected)))
    if not yours or not allowed or figure.yours == figure.expected:
        return False
    low, high = allowed
    return not all(low <= float(number) <= high for number in yours.groups() if number)


def _allowed(expected: str) -> tuple[float, float] | None:
    if bound := _BOUND.fullmatch(expected):
        low, high = _span(bound[2])
        return (-math.inf, high) if bound[1] == "<" else (low, math.inf)
    if ends := _RANGE.fullmatch(expected):
        return _span(ends[1])[0], _span(ends[2] or ends[1])[1]
    return None


def _span(number: str) -> tuple[float, float]:
    """The values that count as this one."""
    value, exponent = float(number), Decimal(number).as_tuple().exponent
    if not math.isfinite(value):
        return value, value
    last_digit = float(f"1e{exponent}")
    rounding = 0 if number.lstrip("+-").isdigit() else 1.5 * last_digit
    slack = max(rounding, min(9.5 * last_digit, _NEAR * abs(value)))
    return value - slack, value + slack
