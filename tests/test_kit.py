"""How failures are worded, and which mistakes they point to."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.kit import Answer, Failure, Mismatch, Tolerance


def test_a_form_of_a_mistake_stands_for_its_id():
    assert Failure("", "half/doubled").like == ["half"]
    assert Failure("", iter(["half/doubled", "sign"])).like == ["half", "sign"]
    assert Tolerance("", 0.1).matches(2, {"half/doubled": 2, "sign": -1}) == ["half"]


@pytest.mark.parametrize(
    ("yours", "expected", "words"),
    [
        (-0.549712, -0.448689, "-0.5497; expected -0.4487"),
        (-1.989312, -1.870488, "-1.9893; expected -1.8705"),
        (1.00000123, 1, "1.000001; expected 1"),
        (1.23456e-7, -0.0, "1.235e-07; expected 0"),
        (np.int64(1200), 1234567, "1200; expected 1234567"),
        (np.nan, 1e99, "nan; expected 1e+99"),
        (np.array(0.25), -np.inf, "0.25; expected -inf"),
        (np.array([0, 0.500001]), [0, 0.5], "(0, 0.500001); expected (0, 0.5)"),
        ("linear", "gaussian", "linear; expected gaussian"),
        (np.True_, None, "True; expected None"),
        (1 / 3, 1 / 3, "0.3333; expected 0.3333"),
    ],
)
def test_a_mismatch_is_worded(yours, expected, words):
    assert str(Mismatch("beta0", yours, expected)) == f"Your beta0 is {words}."


@given(st.floats(allow_nan=False, allow_infinity=False, max_value=1e308))
def test_neighbouring_floats_never_look_the_same(value):
    above = np.nextafter(value, np.inf)
    yours, expected = str(Mismatch("x", value, above))[len("Your x is ") : -1].split("; expected ")
    assert float(yours) < float(expected)


def test_a_mismatch_takes_mistakes_credit_and_digits():
    failure = Mismatch("w0", 1 / 3, 0.5, "sign/left", 0.25, digits=6)
    assert str(failure) == "Your w0 is 0.333333; expected 0.5."
    assert (failure.like, failure.credit) == (["sign"], 0.25)


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_a_vector_that_is_not_finite_is_not_told_to_be_a_vector(value):
    with pytest.raises(Failure, match=r"^it holds .*; expected finite numbers\.$"):
        Answer([1.0, value], "it").vector()
