"""Exact number types, and the whole gap rounded."""

from decimal import Decimal
from fractions import Fraction


def direction():
    return [0, Fraction(1, 1000), Fraction(1, 1000)]


def margin():
    return Decimal("2.83")


def solution():
    return {"w": [0, Fraction(1, 2), Fraction(1, 2)], "w0": -1, "note": "both are support vectors"}


def discriminant(w, w0, x):
    return round(w0 + w[0] + x * (2**0.5 * w[1] + x * w[2]), 4)
