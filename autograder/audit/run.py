"""The audit of a course: its labelled submissions, short cuts, stubs and mutants."""

import textwrap
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from os import PathLike
from pathlib import Path

from autograder.audit.labelled import Labelled, labelled_submissions
from autograder.audit.mutants import mutants
from autograder.audit.room import room_table
from autograder.audit.shortcuts import MOST_SHARE, best_shortcuts
from autograder.audit.trial import Examiner, Trial
from autograder.bundle.build import with_cases
from autograder.bundle.bundle import Bundle
from autograder.errors import StaffError
from autograder.grading.grader import Grader
from autograder.grading.judge import RubricJudge
from autograder.grading.problem import Problem
from autograder.ship.stubs import has_drifted
from autograder.toml_file import read_toml

Say = Callable[[str], None]
_EQUIVALENT_SCHEMA = {"additionalProperties": {"type": "array", "items": {"type": "string"}}}


def audit(
    bundle: Bundle,
    *,
    submissions: str | PathLike[str] | None = None,
    seeds: int = 1,
    quick: bool = False,
    isolate: bool = True,
    say: Say = lambda line: None,
) -> list[str]:
    """Returns what is wrong, which is nothing if the audit passes. `say` gets the full account."""
    if submissions and not Path(submissions).is_dir():
        raise StaffError(f"{submissions} is not a folder")
    folder = Path(submissions or bundle.root / "audit")
    labelled = list(labelled_submissions(bundle, folder))
    complaints = []
    with Grader(bundle, isolate=isolate, secrets=[folder]) as whole:
        for name in bundle.assignment.problems:
            say(name)
            graders = (
                Grader(each, isolate=isolate, sandbox=whole.sandbox)
                for each in _under_seeds(bundle.cut_down_to(name), seeds)
            )
            own = [each for each in labelled if each.problem == name]
            problem_audit = _ProblemAudit(
                next(graders), lambda text: say(textwrap.indent(text, "  "))
            )
            for complaint in problem_audit.complaints(graders, own, quick):
                complaints.append(f"{name}: {complaint}")
                say(f"  FAIL {complaint}")
    return complaints


def _under_seeds(bundle: Bundle, count: int) -> Iterator[Bundle]:
    yield bundle
    course = bundle.course
    for extra in range(1, count):
        seed, secret_seed = f"{course.seed}+{extra}", f"{course.secret_seed}+{extra}"
        yield with_cases(
            replace(bundle, course=replace(course, seed=seed, secret_seed=secret_seed))
        )


class _ProblemAudit:
    def __init__(self, grader: Grader, say: Say) -> None:
        [judge] = grader.judges.values()
        assert isinstance(judge, RubricJudge)
        self._problem: Problem = judge.problem
        self._grader, self._say, self._examiner = grader, say, Examiner()

    def complaints(
        self, reseeded: Iterable[Grader], labelled: list[Labelled], quick: bool
    ) -> Iterator[str]:
        yield from self._labels(chain([self._grader], reseeded), labelled)
        yield from self._shortcuts()
        if has_drifted(self._problem):
            yield "the stub has drifted from the reference; run `autograder stubs`"
        if not quick:
            yield from self._mutants()

    def _labels(self, graders: Iterable[Grader], labelled: list[Labelled]) -> list[str]:
        trials: list[Trial] = []
        complaints = []
        for extra, grader in enumerate(graders):
            # An exact score holds for the course's own inputs only.
            submissions = [replace(each, score=None) for each in labelled] if extra else labelled
            for trial in self._examiner.trials(grader, submissions):
                trials.append(trial)
                who = trial.labelled.name + (f" (extra seed {extra})" if extra else "")
                complaints += [f"{who} {complaint}" for complaint in trial.complaints()]
        right = [trial for trial in trials if trial.labelled.right]
        wrong = [trial for trial in trials if not trial.labelled.right]
        self._say(f"right: {sum(t.has_full_marks for t in right)} of {len(right)} get full marks")
        self._say(f"wrong: {sum(not t.has_full_marks for t in wrong)} of {len(wrong)} lose points")
        unnamed = [trial.labelled.name for trial in wrong if not trial.named]
        rest = f" (not {', '.join(dict.fromkeys(unnamed))})" if unnamed else ""
        self._say(
            f"named: {len(wrong) - len(unnamed)} of {len(wrong)} are told their mistake{rest}"
        )
        for line in room_table(trials):
            self._say(line)
        return complaints

    def _shortcuts(self) -> list[str]:
        points, complaints = self._problem.points, []
        for kind, best in best_shortcuts(self._grader, self._problem, self._examiner).items():
            self._say(f"{kind}: at most {best.score:g} of {points:g}")
            if best.score >= MOST_SHARE * points:
                complaints.append(
                    f"returning {best.name} earns {best.score:g} of {points:g}; give every check "
                    "concealed inputs on which that is wrong"
                )
        return complaints

    def _mutants(self) -> Iterator[str]:
        bundle, name = self._problem.bundle, self._problem.name
        record = Path("audit", name, "equivalent.toml")
        path = bundle.root / record
        listed = read_toml(path, _EQUIVALENT_SCHEMA) if path.exists() else {}
        reasons = {change: reason for reason, changes in listed.items() for change in changes}
        made = mutants(bundle.reference(name))
        labelled = [Labelled(name, mutant.change, mutant.source, right=False) for mutant in made]
        trials = self._examiner.trials(self._grader, labelled)
        survivors = [each for each, trial in zip(made, trials, strict=True) if trial.has_full_marks]
        self._say(f"mutants: {len(made) - len(survivors)} of {len(made)} lose points")
        for mutant in survivors:
            reason = reasons.get(mutant.change)
            verdict = f"equivalent: {reason}" if reason else "unexplained"
            self._say(f"survivor, {verdict}\n{textwrap.indent(mutant.diff, '  ')}")
            if not reason:
                change = repr(mutant.change)
                yield f"a mutant gets full marks. Add a check, or list it in {record}: {change}"
        for change in sorted(set(reasons) - {mutant.change for mutant in made}):
            yield f"{record} lists a mutant that no longer exists: {change!r}"
        for trial in trials:
            if trial.result.failure:
                yield f"the mutant {trial.labelled.name!r} {next(trial.complaints())}"
