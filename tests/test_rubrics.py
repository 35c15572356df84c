"""No output, however odd, may break a check, a figure or a picture."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder import wire
from autograder.api import Grader, build
from autograder.sandbox.protocol import Output
from support import PROBLEMS, ROOT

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


@pytest.mark.parametrize("problem", PROBLEMS)
@pytest.mark.filterwarnings("ignore")
def test_odd_outputs_are_judged_without_a_fault(problem, capsys):
    with Grader(build(only=problem)) as grader:
        submission = grader.read(ROOT / "reference")
        grader.run(submission)
    values = {key: submission.outputs.value(key) for key in submission.output_keys()}

    @settings(max_examples=10)
    @given(st.sampled_from(DISTORTIONS), st.sampled_from([0.4, 1]), st.integers(0, 99))
    def judge_distorted(change, share, seed):
        rng = np.random.default_rng(seed)
        for key, value in values.items():
            submission.outputs.add(key, Output(wire.dumps(distorted(value, change, share, rng))))
        result = submission.result(pictures=True)
        assert result.failure == ""
        assert 0 <= result.score <= result.max_score
        assert capsys.readouterr().err == ""

    judge_distorted()
