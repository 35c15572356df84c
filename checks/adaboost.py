"""The rubric for adaboost.py (hw2 3.3.2).

Each round is judged along the student's own earlier choices, so any tie-break passes, as does any
threshold in the same gap, with or without constant stumps.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from autograder.kit import Answer, Case, Failure, Figure, Mismatch, Mistake, Rubric, Tolerance
from checks.stumps import labelling_key, labellings, misread_labellings, splits

WEIGHT = Tolerance("alpha of a round", 1e-3)

MISTAKES: dict[str, str | Mistake] = {
    "dim_from_one": "Your `dim` is never 0, and is one too large for the last column. It should "
    "count from 0.",
    "zero_one_labels": "Your labels are 0 or 1. They should be -1 or +1.",
    "fields_out_of_order": "The second entry of your stumps could be a `dim`, and the first "
    "cannot. The order is (dim, threshold, left, right).",
    "results_swapped": "You return the stumps first. The order is (alphas, stumps).",
    "one_polarity": "Your stumps use only one polarity of a split. Each split needs both.",
    "dimension_skipped": "You make no stumps along some dimensions. X can have any number.",
    "end_split_missing": "You leave out the first or last split of a dimension. Check the ends of "
    "your loop.",
    "unsorted_values": "Your thresholds lie between rows that are neighbours in X. They should lie "
    "between values that are neighbours in size.",
    "threshold_grid": "Your thresholds are evenly spaced or rounded, and miss narrow gaps. Take "
    "them from the data.",
    "rounds_ignored": "You return 50 rounds, though T is another number.",
    "rounds_off_by_one": "You run one round too few or too many.",
    "stops_early": "Your run ends in the first round whose training error is zero. Run all T "
    "rounds.",
    "alpha_without_half": "Your first alpha is twice what it should be. Check its constant factor.",
    "alpha_log_base": "Your first alpha is what a logarithm to base 2 or 10 gives. It needs the "
    "natural one.",
    "alpha_inverted": "Your first alpha has the wrong sign. Check which way up the fraction in the "
    "logarithm is, and that eps weighs the wrong rows.",
    "alpha_guard": "Your first alpha is what comes out with 0.001 or more added to eps. No round "
    "has zero error, so the logarithm needs no guard.",
    "alphas_normalised": "Your alphas sum to 1. Only the weights D are normalised.",
    "weights_not_normalised": "Your rounds are what comes out when the weights D are not "
    "normalised after the update.",
    "update_sign": "Your rounds are those of an update that favours the points that the stump got "
    "right. Check its sign.",
    "weights_never_updated": "Your later rounds are like the first, as if the weights D never "
    "changed.",
    "weights_forgotten": "Your rounds are what comes out when the new weights do not build on "
    "those of the round before.",
    "update_without_labels": "Your rounds are those of an update of D that does not use the true "
    "labels.",
    "update_size": "Your rounds are those of an update that moves the weights the right way, but "
    "by the wrong factor.",
    "unweighted_error": "Your stumps are those with the fewest errors. Weigh each error by D.",
    "worst_stump": "Your stumps are those with the largest error, not the smallest.",
    "stump_not_reused": "No stump occurs twice in your run, though an earlier one is the best in "
    "this round. Every stump competes in every round.",
    "strict_threshold": "Your results are what comes out when a row exactly on the threshold goes "
    "right. It belongs left.",
    "flipped_threshold": "Your results are what comes out when a row exactly on the threshold gets "
    "the same label in both polarities. It should get `left`: to flip a stump, swap its labels, "
    "and keep the test x <= threshold.",
    "unweighted_vote": "Your labels are those of an equal vote. Each vote counts by its alpha.",
    "sides_swapped": "All of your labels are reversed. Check which side gets `left`.",
    "polarity_ignored": "Your labels are those of stumps that all have the same label on the left. "
    "Use each stump's `left` and `right`.",
    "one_stump_votes": "Your labels are those of the first or the last stump alone. The votes "
    "should add up.",
    "stump_left_out": "Your labels are those of a vote without the first or the last stump.",
    "vote_not_signed": "You return the weighted vote itself. Return its sign.",
}
rubric = Rubric("AdaBoost with decision stumps (hw2 3.3.2)", MISTAKES)

_ALPHA_FACTORS = {
    "alpha_without_half": 2,
    "alpha_log_base/2": 1 / math.log(2),
    "alpha_log_base/10": 1 / math.log(10),
    "alpha_inverted": -1,
}


@rubric.check(points=2.5)
def every_split(case: Case, stumps: Answer) -> None:
    """make_stumps splits every gap between values

    Along each dimension, one threshold must fall between each two neighbouring values.
    """
    table = read_stumps(stumps, case.X)
    found = {(dim, count) for dim, count, _ in splits(table, case.X)}
    missing = sorted(set(map(tuple, case.splits.tolist())) - found)
    if missing:
        dim, count = missing[0]
        low, high = np.sort(case.X[:, dim])[count - 1 : count + 1]
        raise Failure(
            f"Your stumps make {len(found)} of the {len(case.splits)} splits. None lies between "
            f"{low:g} and {high:g} along dimension {dim}.",
            _why_missing(missing, table, case),
            credit=len(found) / len(case.splits) / 2,
        )


@rubric.check(points=1.5)
def both_polarities(case: Case, stumps: Answer) -> None:
    """make_stumps has each split in both polarities

    The handout's two points give two splits, and so four stumps.
    """
    found = splits(read_stumps(stumps, case.X), case.X)
    single = [(dim, count, left) for dim, count, left in found if (dim, count, -left) not in found]
    if not found:
        raise Failure("None of your stumps divides the rows; expected one for each split.")
    if single:
        message = f"{len(single)} of your splits come in one polarity only; expected both for each."
        raise Failure(message, ["one_polarity"] if len(single) == len(found) else [])
    # A fixed stump along each dimension is no hypothesis set, whatever its polarities.
    count = len(found) // 2
    if count <= case.X.shape[1] and count < len(case.splits):
        raise Failure(f"Your stumps make {count} of the {len(case.splits)} splits; expected all.")


@rubric.check(points=1.5)
def rounds(case: Case, boosted: Answer) -> None:
    """adaboost returns T rounds, with finite alphas"""
    run = read_run(case, boosted)
    alphas, _ = boosted.items(2)
    count = len(alphas.vector())  # which refuses NaN and infinity
    if count != case.T:
        raise Failure(f"You return {count} rounds; expected {case.T}.", _why_not_all_rounds(run))


@rubric.check(points=5.5)
def stump_choice(case: Case, boosted: Answer) -> None:
    """Each round's stump has the least weighted error

    Up to that round you agree with the algorithm, so look at how you update D and pick the stump.
    """
    run = read_run(case, boosted)
    t, state = run.follow(case.states)
    if state is None:
        return run.require_all_rounds()
    like = run.diagnosis(t, state)
    if run.keys[t] not in state["moves"]:
        error = state["D"] @ (run.labels[t] != case.y)
        raise Failure(
            f"In round {t + 1} your stump has weighted error {error:.6g}; the best has "
            f"{state['least']:.6g}.",
            like,
            credit=t / case.T / 2,
        )
    # A slip in the formula for alpha spoils the later rounds, but is paid for under `weights`.
    if not any(name.startswith("alpha") for name in like):
        message = f"Your alpha in round {t + 1} is off, so the later stumps follow wrong weights."
        raise Failure(message, like, credit=0.25 + t / case.T / 4)


@rubric.check(points=5)
def weights(case: Case, boosted: Answer) -> None:
    """Each round's alpha fits its stump's error

    Compare that round's error under D, and the alpha that you get from it, with the handout.
    """
    run = read_run(case, boosted)
    t, state = run.follow(case.states, judged=True)
    if state is None:
        return run.require_all_rounds()
    like = run.diagnosis(t, state)
    credit = t / case.T / 2
    if run.keys[t] not in state["moves"]:
        message = f"Your alphas are right for {t} of {case.T} rounds, up to the first wrong stump."
        raise Failure(message, like, credit)
    expected, _ = state["moves"][run.keys[t]]
    raise Mismatch(f"alpha in round {t + 1}", run.alphas[t], expected, like, credit)


@rubric.check(points=2)
def error_bound(case: Case, boosted: Answer) -> None:
    """The training error stays under the bound of 3.3.1

    The bound holds whenever each round's stump and alpha are right.
    """
    run = read_run(case, boosted)
    errors = run.training_errors()[: len(case.bounds)]
    is_over = errors > case.bounds[: len(errors)]
    if is_over.any():
        first = is_over.argmax()
        t, state = run.follow(case.states)
        raise Failure(
            f"After round {first + 1} your training error is {errors[first]:.3g}; the bound is "
            f"{case.bounds[first]:.3g}.",
            run.diagnosis(t, state) if state else (),
        )
    run.require_all_rounds()


@rubric.check(points=4)
def labels(case: Case, labels: Answer) -> None:
    """predict labels the test points

    It is given the course's alphas and stumps, so this does not depend on your other functions.
    """
    given = labels.vector(len(case.rows))
    wrong = np.where(case.tied, ~np.isin(given, (-1, 0, 1)), given != case.labels)
    if wrong.any():
        row = np.flatnonzero(wrong)[0]
        raise Failure(
            f"{wrong.sum()} of {len(given)} labels are wrong. Row {row} gets {given[row]:g}; "
            f"expected {case.labels[row]:g}.",
            WEIGHT.matches(given[~case.tied], case.label_slips),
        )


@rubric.figures(when=lambda case: case.published)
def training_error(case: Case, boosted: Answer) -> Iterator[Figure]:
    run = Run.of(case, boosted)
    alpha = max(alpha for alpha, _ in case.states[0]["moves"].values())
    yield Figure("first alpha", f"{run.alphas[0]:.4f}", f"{alpha:.4f}")
    yield Figure("training error", f"{run.training_errors()[-1]:g}", f"<= {case.bounds[-1]:.2g}")
    if len(case.bounds) < case.T:
        yield Figure("rounds judged (the data has many ties)", "", str(len(case.bounds)))


@rubric.figures(when=lambda case: case.published)
def test_labels(case: Case, labels: Answer) -> Iterator[Figure]:
    yours = np.sum(labels.vector(len(case.rows))[~case.tied] > 0)
    expected = np.sum(case.labels[~case.tied] > 0)
    yield Figure("test points labelled +1", str(yours), str(expected))


def read_stumps(stumps: Answer, X: np.ndarray) -> np.ndarray:
    table = stumps.matrix(columns=4, finite=False)  # an infinite threshold is a constant stump
    dims, thresholds, sides = table[:, 0], table[:, 1], table[:, 2:]
    d = X.shape[1]
    if not (valid := np.isin(dims, np.arange(d))).all():
        like = []
        if np.isin(dims, np.arange(1, d + 1)).all():
            like.append("dim_from_one")
        if np.isin(thresholds, np.arange(d)).all():
            like.append("fields_out_of_order")
        raise Failure(f"A stump has dim {dims[~valid][0]:g}; expected 0 to {d - 1}.", like)
    if not (valid := np.isin(sides, (-1, 1))).all():
        like = ["zero_one_labels"] if np.isin(sides, (0, 1)).all() else []
        raise Failure(f"A stump has the label {sides[~valid][0]:g}; expected -1 or +1.", like)
    return table


def read_run(case: Case, boosted: Answer) -> "Run":
    """Constants can have the right form, and a fixed stump can be lucky, so they are refused."""
    run = Run.of(case, boosted)
    if not run.is_attempt():
        raise Failure(
            f"Your stumps or your alphas hardly change, and the first alpha, "
            f"{run.alphas[0]:.4g}, does not fit its stump's error; expected rounds that follow "
            "from the data."
        )
    return run


@dataclass(frozen=True)
class Run:
    """What `adaboost` returned."""

    case: Case
    alphas: np.ndarray
    stumps: np.ndarray
    labels: np.ndarray  # that each of the first T stumps gives each training point
    keys: list[str]

    @classmethod
    def of(cls, case: Case, boosted: Answer) -> "Run":
        first, second = boosted.items(2)
        try:
            alphas = first.vector(finite=False)  # a mistake may overflow only in later rounds
        except Failure as failure:
            if first.is_matrix(columns=4):
                failure.like = ["results_swapped"]
            raise
        stumps = read_stumps(second, case.X)
        if len(alphas) != len(stumps) or not len(alphas):
            raise Failure(
                f"You return {len(alphas)} alphas and {len(stumps)} stumps; expected "
                f"{case.T} of each."
            )
        labels = labellings(stumps[: case.T], case.X)
        return cls(case, alphas, stumps, labels, [labelling_key(each) for each in labels])

    def is_attempt(self) -> bool:
        """Whether the run shows that it comes from the data, even if by a mistaken algorithm."""
        error = np.mean(self.labels[0] != self.case.y)
        fitting = np.log((1 - error) / error) / 2
        for factor in (1, *_ALPHA_FACTORS.values()):
            if abs(self.alphas[0] - factor * fitting) <= WEIGHT.limit:
                return True
        alphas_vary = len(np.unique(self.alphas)) > 2
        stumps_vary = len(set(self.keys)) > 1
        starts_with_the_best = self.keys[0] in self.case.states[0]["moves"]
        if starts_with_the_best:
            # Alphas of 0 leave D as it is, and so rightly the stump.
            return alphas_vary or stumps_vary or not self.alphas.any()
        return alphas_vary and stumps_vary

    def follow(self, states: list[Any], judged: bool = False) -> tuple[int, Any]:
        """The round and the state at which the run leaves these paths; no state if it stays."""
        state = states[0]
        for t, key in enumerate(self.keys):
            if not state["moves"]:
                return t, None
            if key not in state["moves"]:
                return t, state
            alpha, following = state["moves"][key]
            error = abs(self.alphas[t] - alpha)
            if not (WEIGHT.allows(error) if judged else error <= WEIGHT.limit):
                return t, state
            state = states[following]
        return len(self.keys), None

    def require_all_rounds(self) -> None:
        if (done := len(self.keys)) < self.case.T:
            message = f"This holds for the {done} rounds that you return; expected {self.case.T}."
            raise Failure(message, credit=done / self.case.T)

    def training_errors(self) -> np.ndarray:
        """After each round. A tied vote is not held against the student."""
        agreement = self.alphas[: len(self.keys), None] * self.labels * self.case.y
        right = (np.cumsum(agreement, axis=0) > -1e-9) & agreement.any()
        return 1 - right.mean(axis=1)

    def diagnosis(self, t: int, state: Any) -> list[str]:
        """The known mistakes that would leave the right path here."""
        move = state["moves"].get(self.keys[t])
        if move and t == 0:
            expected, _ = move
            if like := self._alpha_slips(expected):
                return like
        if like := self._rule_slips(t) or self._threshold_slips(t):
            return like
        return [] if move else self._choice_slips(t, state)

    def _alpha_slips(self, expected: float) -> list[str]:
        """What would give this first alpha in place of the `expected` one."""
        if abs(self.alphas.sum() - 1) < 1e-9:
            return ["alphas_normalised"]
        if like := WEIGHT.matches(self.alphas[0] / expected, _ALPHA_FACTORS):
            return like
        if WEIGHT.matches(self.alphas[0], self.case.guarded_alphas, scale=0.1):
            return ["alpha_guard"]
        return []

    def _rule_slips(self, t: int) -> list[str]:
        """The mistaken algorithms whose paths the run stays on, beyond round t."""
        paths = self.case.mistaken_paths
        return [name for name, states in paths.items() if self._stays_on(states, t)]

    def _threshold_slips(self, t: int) -> list[str]:
        """The treatment of rows on a threshold under which the run makes sense beyond round t."""
        strict = self._misread(None)
        if strict._stays_on(self.case.states, t):
            return ["strict_threshold"]
        throughout = any(self._misread(label)._stays_on(self.case.states, t) for label in (-1, 1))
        in_update = any(
            run._stays_on(states, t) for run in (self, strict) for states in self.case.flipped_paths
        )
        return ["flipped_threshold"] if throughout or in_update else []

    def _stays_on(self, states: list[Any], t: int) -> bool:
        reached, departure = self.follow(states)
        return departure is None and reached > t

    def _misread(self, label: int | None) -> "Run":
        labels = misread_labellings(self.stumps[: self.case.T], self.case.X, label)
        return replace(self, labels=labels, keys=[labelling_key(each) for each in labels])

    def _choice_slips(self, t: int, state: Any) -> list[str]:
        """What would keep the best stump of round t from being chosen."""
        if len(set(self.keys)) <= 2:
            return []
        like = []
        divides = np.ptp(self.labels, axis=1) > 0
        _, _, lefts, _ = self.stumps[: self.case.T][divides].T
        if len(set(lefts)) == 1 and len(lefts) > 8:
            like.append("one_polarity")
        best_was_used = not set(state["moves"]).isdisjoint(self.keys[:t])
        if best_was_used and len(np.unique(self.stumps, axis=0)) == len(self.stumps):
            like.append("stump_not_reused")
        return like


def _why_not_all_rounds(run: Run) -> list[str]:
    count, T = len(run.alphas), run.case.T
    flawless_rounds = np.flatnonzero(run.training_errors() == 0).tolist()
    if flawless_rounds == [count - 1]:
        return ["stops_early"] if count < T else []
    like = []
    if count == 50:
        like.append("rounds_ignored")
    if abs(count - T) == 1:
        like.append("rounds_off_by_one")
    return like


def _why_missing(missing: list[tuple[int, int]], table: np.ndarray, case: Case) -> list[str]:
    X = case.X
    dims, thresholds, _, _ = table.T
    split_dims, split_counts = case.splits.T
    if len(table) and all(dim not in dims for dim, _ in missing):
        return ["dimension_skipped"] if len(X) > 2 else []
    if all(count in split_counts[split_dims == dim][[0, -1]] for dim, count in missing):
        return ["end_split_missing"]
    if not len(table):
        return []
    along = [np.unique(thresholds[dims == dim]) for dim in range(X.shape[1])]
    between_rows = (X[:-1] + X[1:]) / 2
    if all(np.isin(values, between_rows[:, dim]).all() for dim, values in enumerate(along)):
        return ["unsorted_values"]
    finite = [values[np.isfinite(values)] for values in along]
    if all(map(_on_grid, finite)) and not all(map(_from_data, finite, X.T)):
        return ["threshold_grid"]
    return []


def _from_data(thresholds: np.ndarray, column: np.ndarray) -> bool:
    """Such thresholds are round or evenly spaced only because the data is."""
    values = np.unique(column)
    return bool(np.isin(thresholds, np.r_[values, (values[:-1] + values[1:]) / 2]).all())


def _on_grid(values: np.ndarray) -> bool:
    if len(values) <= 2:
        return False
    steps = np.diff(values)
    return bool(np.allclose(steps, steps[:1]) or np.allclose(values, values.round(2), 0, 1e-9))
