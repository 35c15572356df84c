"""autograder audit"""

import textwrap
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from autograder.audit.labelled import Labelled, labelled_submissions
from autograder.audit.mutants import mutants
from autograder.audit.room import room_table
from autograder.audit.trial import Examiner, Trial
from autograder.commands.common import course_from, sandbox_for
from autograder.course.config import Course, read_toml
from autograder.course.problem import Problem
from autograder.errors import StaffError
from autograder.report.wording import printable
from autograder.ship.stubs import has_drifted

_EQUIVALENT_SCHEMA = {"additionalProperties": {"type": "array", "items": {"type": "string"}}}


def run(arguments: Namespace) -> int:
    course = course_from(arguments)
    if arguments.submissions and not arguments.submissions.is_dir():
        raise StaffError(f"{arguments.submissions} is not a folder")
    folder = arguments.submissions or course.root / "audit"
    submissions = list(labelled_submissions(course, folder))
    failures = 0
    with sandbox_for(course, arguments, folder) as sandbox:
        for name in course.assignment.problems:
            print(name, flush=True)
            examiner = Examiner(sandbox)
            own = [each for each in submissions if each.problem == name]
            complaints = _audit_labels(course, name, own, examiner, arguments.seeds)
            problem = Problem(course, name)
            if has_drifted(problem.stub, problem.reference, problem.functions):
                complaints.append("the stub has drifted from the reference; run `autograder stubs`")
            if not arguments.quick:
                complaints += _audit_mutants(problem, examiner)
            for complaint in complaints:
                _say(f"FAIL {complaint}")
            failures += len(complaints)
    print(f"Audit failed: {failures} to look at." if failures else "Audit passed.")
    return 1 if failures else 0


def _audit_labels(
    course: Course, name: str, submissions: list[Labelled], examiner: Examiner, seeds: int
) -> list[str]:
    trials: list[Trial] = []
    complaints = []
    for extra, seeded in enumerate(_reseeded(course, seeds)):
        # An exact score holds for the course's own inputs only.
        batch = [replace(each, score=None) for each in submissions] if extra else submissions
        for trial in examiner.trials(Problem(seeded, name), batch):
            trials.append(trial)
            who = trial.labelled.name + (f" (extra seed {extra})" if extra else "")
            complaints += [f"{who} {complaint}" for complaint in trial.complaints()]
    right = [trial for trial in trials if trial.labelled.right]
    wrong = [trial for trial in trials if not trial.labelled.right]
    _say(f"right: {sum(t.has_full_marks for t in right)} of {len(right)} get full marks")
    _say(f"wrong: {sum(not t.has_full_marks for t in wrong)} of {len(wrong)} lose points")
    unnamed = [trial.labelled.name for trial in wrong if not trial.named]
    rest = f" (not {', '.join(dict.fromkeys(unnamed))})" if unnamed else ""
    _say(f"named: {len(wrong) - len(unnamed)} of {len(wrong)} are told their mistake{rest}")
    for line in room_table(trials):
        _say(line)
    return complaints


def _reseeded(course: Course, seeds: int) -> Iterator[Course]:
    yield course
    for extra in range(1, seeds):
        yield replace(
            course, seed=f"{course.seed}+{extra}", secret_seed=f"{course.secret_seed}+{extra}"
        )


def _audit_mutants(problem: Problem, examiner: Examiner) -> list[str]:
    record = Path("audit", problem.name, "equivalent.toml")
    path = problem.course.root / record
    listed = read_toml(path, _EQUIVALENT_SCHEMA) if path.exists() else {}
    reasons = {change: reason for reason, changes in listed.items() for change in changes}
    made = mutants(problem.reference)
    trials = examiner.trials(
        problem, [Labelled(problem.name, m.change, m.source, False) for m in made]
    )
    survivors = [mutant for mutant, trial in zip(made, trials, strict=True) if trial.has_full_marks]
    _say(f"mutants: {len(made) - len(survivors)} of {len(made)} lose points")
    for mutant in survivors:
        verdict = (
            f"equivalent: {reasons[mutant.change]}" if mutant.change in reasons else "unexplained"
        )
        _say(f"survivor, {verdict}\n{textwrap.indent(mutant.diff, '  ')}")
    broken = (t for t in trials if any(check.grader_fault for check in t.result.checks))
    return [
        *(
            f"a mutant gets full marks. Add a check, or list it in {record}: {m.change!r}"
            for m in survivors
            if m.change not in reasons
        ),
        *(
            f"{record} lists a mutant that no longer exists: {c!r}"
            for c in reasons
            if c not in {m.change for m in made}
        ),
        *(f"the mutant {t.labelled.name!r} {next(t.complaints())}" for t in broken),
    ]


def _say(text: str) -> None:
    print(textwrap.indent(printable(text), "  "), flush=True)
