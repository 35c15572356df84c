"""The rubric for bagging.py (hw2 3.1 and 3.2).

Samples are judged by counts whose exact distribution is known, never by comparison with one
generator's stream. bagging.md derives the chance that fair samples fail: under 1e-7.
"""

from collections.abc import Iterator

import numpy as np
from scipy.special import bdtr

from autograder.kit import (
    Answer,
    Case,
    Failure,
    Figure,
    Mismatch,
    Mistake,
    Rubric,
    Tolerance,
    distance,
)

EXACT = Tolerance("estimates and predictions, relative", 1e-5)
ODDS = Tolerance("1 / p-value of a count", 1e10)

LEAST_DISTINCT = 0.9  # of the samples; fair ones all differ

MISTAKES: dict[str, str | Mistake] = {
    "shape_mismatch": Mistake(
        "Two arrays do not fit. Check the axis that you average along.", "broadcast"
    ),
    "wrong_axis": "You average along the wrong axis. Each column is one test point.",
    "averaged_over_points": "You return one number. Return one for each test point.",
    "bias_squared": "You return the square of the bias. Return the bias itself, with its sign.",
    "bias_sign": "Your bias has the wrong sign.",
    "bias_unsigned": "You take an absolute value. The bias has a sign.",
    "divisor": "You divide by one less than the number of rows. The rows are the whole "
    "distribution, so the parts add up to the error only with a plain average.",
    "summed": "You add up where you should average.",
    "standard_deviation": "You return a standard deviation, not its square.",
    "variance_about_truth": "You measure the spread about f, which counts the bias again.",
    "noise_from_predictions": "Your noise depends on the predictions. It belongs to the labels.",
    "sample_size": "A bootstrap sample has as many rows as the training set, whatever B is.",
    "labels_detached": "Your rows lose their labels. Make one draw, and use it for both X and y.",
    "no_replacement": "Each sample holds every row once, so it is just the training set. Draw "
    "with replacement.",
    "same_sample": "The same sample comes back again and again. Draw anew each time, and do not "
    "seed a generator inside a function or loop that runs for each sample.",
    "end_row_missed": "The first or the last row is never drawn. Check the ends of your range.",
    "sample_of_sample": "Your samples shrink to a few rows, since each is drawn from the one "
    "before. Draw each from the training set.",
    "hypothesis_count": "You do not learn B hypotheses. Check the range of your loop.",
    "median_vote": "You take the median of the hypotheses. Bagging averages them.",
    "sign_vote": "You take the sign of the vote. The labels here are real numbers.",
    "one_hypothesis": "Your prediction is that of a single hypothesis. Use all of them.",
}
rubric = Rubric("Bias, variance and bagging (hw2 3.1 and 3.2)", MISTAKES)


@rubric.check(points=1)
def bias(case: Case, parts: Answer) -> None:
    """3.1: the bias at each point

    Compare it with the definition in the statement.
    """
    require_part(case, parts, "bias")


@rubric.check(points=1)
def variance(case: Case, parts: Answer) -> None:
    """3.1: the variance at each point

    Compare it with the definition in the statement.
    """
    require_part(case, parts, "variance")


@rubric.check(points=0.5)
def noise(case: Case, parts: Answer) -> None:
    """3.1: the noise at each point

    It is the part of the error that no hypothesis can remove.
    """
    require_part(case, parts, "noise")


@rubric.check(points=1.25)
def bootstrap(case: Case, drawn: Answer) -> None:
    """3.2: bootstrap draws fair samples

    Every draw is independent of the others, and gives each row the same chance.
    """
    if fault := unfairness(case, drawn):
        raise fault


@rubric.check(points=0.5)
def fresh_samples(case: Case, drawn: Answer, bagged: Answer) -> None:
    """3.2: each of B hypotheses learns from its own bootstrap sample

    Call your `bootstrap` on the training set once for each hypothesis.
    """
    if (count := len(bagged["samples"].items())) != case.B:
        message = f"You call `learn` {count} times; expected B = {case.B}."
        raise Failure(message, "hypothesis_count")
    if fault := unfairness(case, bagged["samples"]):
        inherited = unfairness(case, drawn)
        if not inherited or inherited.like != fault.like:  # a fault in bootstrap costs once
            raise fault


@rubric.check(points=0.75)
def prediction(case: Case, bagged: Answer) -> None:
    """3.2: the prediction combines the hypotheses

    It is compared with the hypotheses that you learnt. Each has the same weight.
    """
    votes = bagged["votes"].matrix(columns=case.test_points)
    if len(votes) < 2:
        message = f"You learn fewer than 2 hypotheses; expected B = {case.B}."
        raise Failure(message, "hypothesis_count")
    result = Answer(bagged["prediction"].value, "the result of `bagged_predict`")
    total = votes.sum(axis=0)
    slips = {
        "summed": total,
        "median_vote": np.median(votes, axis=0),
        "sign_vote": np.sign(total),
        "one_hypothesis/first": votes[0],
        "one_hypothesis/last": votes[-1],
        "wrong_axis": votes.mean(axis=1),
        "averaged_over_points": [votes.mean()],
    }
    require_equal("prediction", result.vector(), total / len(votes), slips)


@rubric.figures()
def identity(case: Case, parts: Answer) -> Iterator[Figure]:
    bias, variance, noise = (parts[name].vector(len(case.error)) for name in case.expected)
    yield Figure(
        "bias^2 + variance + noise, beside the measured error (means over the points)",
        f"{np.mean(bias**2 + variance + noise):.5f}",
        f"{case.error.mean():.5f}",
    )


def require_part(case: Case, parts: Answer, name: str) -> None:
    require_equal(name, parts[name].vector(), case.expected[name], case.slips[name])


def require_equal(
    name: str, value: np.ndarray, expected: np.ndarray, slips: dict[str, np.ndarray]
) -> None:
    like = EXACT.matches(value, slips)
    if len(value) != len(expected):
        raise Failure(f"Your {name} has length {len(value)}; expected {len(expected)}.", like)
    if not EXACT.allows(distance(value, expected)):
        j = np.abs(value - expected).argmax()
        raise Mismatch(f"{name} at test point {j}", value[j], expected[j], like)


def unfairness(case: Case, samples: Answer) -> Failure | None:
    """Why these cannot be bootstrap samples of the case's training set, if they cannot."""
    try:
        require_fair(np.array([multiplicities(case, sample) for sample in samples.items()]))
    except Failure as failure:
        return failure
    return None


def multiplicities(case: Case, sample: Answer) -> np.ndarray:
    """How many times the sample holds each training row. No two of those are equal."""
    m, d = case.X.shape
    rows, labels = Answer(sample.value, "a sample").items(2)
    X, y = rows.matrix(columns=d), labels.vector()
    if not len(X) == len(y) == m:
        message = f"A sample has {len(X)} rows and {len(y)} labels; expected {m} of each."
        raise Failure(message, "sample_size")
    same = (X[:, None] == case.X).all(axis=2)
    if not same.any(axis=1).all():
        raise Failure("A sample holds a row that is not in X; expected copies of its rows.")
    if strays := np.sum(y != case.y[same.argmax(axis=1)]):
        message = f"In one sample, {strays} of {m} rows lack their own label; expected none."
        raise Failure(message, "labels_detached")
    return same.sum(axis=0)


def require_fair(counts: np.ndarray) -> None:
    """`counts` holds the multiplicities of each sample. The order within one does not matter."""
    samples, m = counts.shape
    if (distinct := len(np.unique(counts, axis=0))) < LEAST_DISTINCT * samples:
        message = f"{samples - distinct} of {samples} samples repeat an earlier one; expected none."
        raise Failure(message, cause_of_repeats(counts))
    absence = (1 - 1 / m) ** m
    draws = counts.sum(axis=0)
    like = ["end_row_missed"] if np.flatnonzero(draws == 0).tolist() in ([0], [m - 1]) else []
    require_binomial(draws, samples * m, 1 / m, "is picked in {} of {} draws", like)
    require_binomial((counts == 0).sum(axis=0), samples, absence, "is not in {} of {} samples", [])


def cause_of_repeats(counts: np.ndarray) -> str:
    if (counts == 1).all():
        return "no_replacement"
    changes = np.diff(np.sign(counts), axis=0)
    return "sample_of_sample" if changes.any() and (changes <= 0).all() else "same_sample"


def require_binomial(
    seen: np.ndarray, trials: int, chance: float, event: str, like: list[str]
) -> None:
    """An exact two-sided test of each training row's count."""
    tails = bdtr(seen, trials, chance), bdtr(trials - seen, trials, 1 - chance)
    p_values = 2 * np.minimum(*tails)
    row = p_values.argmin()
    if not ODDS.allows(1 / max(p_values[row], 1e-300)):
        raise Failure(
            f"Row {row} {event.format(seen[row], trials)}; expected about {trials * chance:.0f}. "
            "That is too far off to be chance.",
            like,
        )
