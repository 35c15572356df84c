"""The self-check judges the two dual objectives without giving away what students must derive."""

import re
from pathlib import Path

import numpy as np
import pytest

from autograder import wire
from autograder.api import build, write_handout
from checks.optimality import evaluate

# What names a term of the objective, or multiplies alpha by something that depends on alpha.
GIVEAWAYS = re.compile(
    r"(linear|quadratic)[ _]term|labels of both|labels_left_out"
    r"|alpha\.sum\(\) - beta|alpha @ (margins|case\.expansion)|def (dual_value|objective_of)"
)


@pytest.fixture(scope="module", params=[("hw2", "svm"), ("ps3", "nusvm")], ids=["svm", "nusvm"])
def shipped(
    request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory
) -> tuple[str, Path]:
    """The problem's name, and the self-check that students get for it."""
    assignment, problem = request.param
    folder = tmp_path_factory.mktemp(problem) / "handout"
    write_handout(build(assignment=assignment, only=problem), folder)
    return problem, folder / "selfcheck"


def test_no_code_comment_or_advice_spells_the_objective(shipped: tuple[str, Path]) -> None:
    problem, folder = shipped
    texts = {path.name: path.read_text() for path in (folder / "checks").glob("*.py")}
    assert {f"{problem}.py", "optimality.py"} <= set(texts)
    assert [match[0] for text in texts.values() for match in GIVEAWAYS.finditer(text)] == []


def test_the_stored_objective_is_right_for_any_alpha(shipped: tuple[str, Path]) -> None:
    problem, folder = shipped
    cases, _ = wire.loads((folder / ".cases" / f"{problem}.visible").read_bytes(), trusted=True)
    solved = [known for _, _, _, known in cases if "alpha" in known]
    assert len(solved) >= 4
    rng = np.random.default_rng(0)
    for known in solved:
        y = known["y"]
        for alpha in (known["alpha"], rng.normal(size=len(y)), 1e-3 * rng.random(len(y))):
            if problem == "svm":
                stored = known["dual_objective"]
                expected = alpha.sum() - np.sum((known["signed_rows"].T @ alpha) ** 2) / 2
            else:
                stored = known["objective"]
                expected = (alpha * y) @ known["expansion"] @ alpha / 2
            assert evaluate(stored, alpha) == pytest.approx(expected, rel=1e-7)
