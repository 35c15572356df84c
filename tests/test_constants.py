"""Constant answers keep the form of a reference's results, and nothing else of them."""

import numpy as np
import pytest

from autograder.audit.constants import constant_answers
from support import ROOT

IMPORTS = """
from collections import namedtuple
from dataclasses import dataclass
import numpy as np
import scipy.sparse as sp
"""


def constant(name, reference, functions=("f",)):
    """The function `f` of that constant answer."""
    namespace = {"__name__": __name__}
    exec(constant_answers(IMPORTS + reference, functions)[name], namespace)
    return namespace["f"]


@pytest.mark.parametrize(
    ("name", "matrix", "vector", "number"),
    [
        ("zeros", [[0, 0, 0], [0, 0, 0]], 0, 0),
        ("halves", [[0.5, 0.5, 0.5], [0.5, 0.5, 0.5]], 0.5, 0.5),
        ("1/n and 0", [[0.5, 0.5, 0.5], [0.5, 0.5, 0.5]], 0.25, 0),
        ("identity and -1", [[1, 0, 0], [0, 1, 0]], -1, 0),
    ],
)
def test_each_kind_of_value_has_its_constant(name, matrix, vector, number):
    reference = "def f(x): return dict(H=np.full((2, 3), x), f=np.full(4, x), g=[x] * 4, b=x)"
    result = constant(name, reference)(7.0)
    assert result["H"].tolist() == matrix
    assert result["f"].tolist() == result["g"] == [vector] * 4
    assert result["b"] == number


def test_no_two_answers_are_the_same():
    answers = constant_answers("def f(x): return x", ["f"])
    assert len(set(answers.values())) == len(answers) >= 6


def test_records_and_sequences_keep_their_form():
    reference = """
@dataclass(frozen=True, slots=True)
class Slotted:
    w: float
class Plain:
    def __init__(self, w): self.w = w
def f(x):
    pair = namedtuple("Pair", "w label")(x, "the answer")
    return pair, Slotted(x), Plain(x), [(3, x)], (x for _ in "ab"), None, np.arange(2), x < 0
"""
    pair, slotted, plain, stumps, generated, nothing, indices, flag = constant("ones", reference)(
        7.0
    )
    assert (pair.w, pair.label, slotted.w, plain.w) == (1, "", 1, 1)
    assert (stumps, generated, nothing) == ([(1, 1)], [1, 1], None)
    assert indices.tolist() == [1, 1] and indices.dtype.kind == "i" and flag is True


def test_a_sparse_matrix_stays_sparse_and_loses_its_pattern():
    reference = "def f(n): return sp.eye_array(n, k=1) * 7"
    for name, diagonal in (("minus ones", -1), ("identity and 0", 1), ("zeros", 0)):
        result = constant(name, reference)(100_000)
        assert result.shape == (100_000, 100_000)
        assert (result.diagonal() == diagonal).all() and not result.diagonal(1).any()


def test_a_returned_function_gives_constants_too():
    assert constant("ones", "def f(a): return lambda x: [a * x, a]")(7)(3) == [1, 1]


def test_graded_functions_give_each_other_real_results():
    reference = "def size(x): return 3\ndef f(x): return [x] * size(x)"
    assert constant("zeros", reference, ["size", "f"])(7) == [0, 0, 0]


def test_an_error_does_not_let_later_results_through():
    f = constant("zeros", "def f(x): return 7 / x")
    with pytest.raises(ZeroDivisionError):
        f(0)
    assert f(1) == 0


def test_a_driver_sees_nothing_of_the_references_work():
    calls, values = [], np.array([2.0, 1.0])

    def watched():
        calls.append(1)

    constant("zeros", "def f(values, watched): values.sort(); watched()")(values, watched)
    assert (calls, values.tolist()) == ([], [2, 1])


def test_a_function_without_parameters_is_left_unwritten():
    with pytest.raises(NotImplementedError):
        constant("minus ones", "def f(): return -1")()


@pytest.mark.parametrize("name", ["identity_and_minus_ones", "input_unchanged"])
def test_the_duals_constant_linear_term_earns_nothing_alone(grade, name):
    source = (ROOT / "audit" / "svm_dual_form" / "wrong" / f"{name}.py").read_text()
    graded = grade({"svm_dual_form.py": source}, "--only", "svm_dual_form")
    assert graded.score() == 0 and "f alone earns no points" in graded.visible_text
