"""No output, however odd, may break a check, a figure or a picture."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.course.config import Options, load_course
from autograder.grading.grader import Grader
from autograder.grading.pictures import judge_and_draw
from autograder.sandbox.host import Sandbox
from autograder.sandbox.protocol import Outcome
from autograder.upload.unpack import unpack
from support import ROOT

COURSE = load_course(Options())
DISTORTIONS = [
    lambda a: 0 * a,
    lambda a: -a,
    lambda a: 0 * a + 1,
    lambda a: a * 1e99,
    lambda a: a * 1e-300,
    lambda a: a * np.nan,
    lambda a: a + np.inf,
    lambda a: a > 0,
    lambda a: a.T,
    lambda a: a.ravel()[:1],
    lambda a: a.ravel()[:0],
    lambda a: np.roll(a, 1),
    lambda a: None,
    lambda a: "text",
    lambda a: {},
]


def distorted(value, change, share, rng):
    """`value`, with about `share` of its numeric parts changed."""
    if isinstance(value, dict):
        return {key: distorted(part, change, share, rng) for key, part in value.items()}
    try:
        numbers = np.array(value, float)
    except (ValueError, TypeError):
        if isinstance(value, list):
            return [distorted(part, change, share, rng) for part in value]
        numbers = np.ones(1)
    if rng.random() >= share:
        return value
    with np.errstate(all="ignore"):
        changed = change(numbers)
    return changed.item() if isinstance(changed, np.generic) else changed


@pytest.fixture(scope="module")
def reference():
    grading = Grader(COURSE).grading(partial(unpack, ROOT / "reference"), {})
    with Sandbox(isolate=False) as sandbox:
        grading.run(sandbox)
    return grading


@pytest.mark.parametrize("problem", COURSE.problems)
@pytest.mark.filterwarnings("ignore")
def test_odd_outputs_are_judged_without_a_fault(reference, problem, capsys):
    attempt = reference.attempts[problem]

    @settings(max_examples=10)
    @given(st.sampled_from(DISTORTIONS), st.sampled_from([0.4, 1]), st.integers(0, 99))
    def judge_distorted(change, share, seed):
        rng = np.random.default_rng(seed)
        values = {job.key: reference.outcomes[job.key].value for job in attempt.jobs}
        outcomes = {key: Outcome(distorted(v, change, share, rng)) for key, v in values.items()}
        result = judge_and_draw(attempt, outcomes)
        assert [check.findings for check in result.checks if check.grader_fault] == []
        assert 0 <= result.score <= result.max_score
        assert capsys.readouterr().err == ""

    judge_distorted()
