"""Grades a class into a folder, or brings that folder up to date."""

import pickle
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from autograder.batch.adjustments import COLUMNS, read_adjustments
from autograder.batch.executors import Executor, on_this_machine
from autograder.batch.kept import settle_kept
from autograder.batch.roster import Handin, read_roster
from autograder.batch.run import Run
from autograder.batch.stored import Move, Summary
from autograder.batch.tables import Tables
from autograder.bundle.build import build_chosen
from autograder.bundle.bundle import Bundle
from autograder.course import secret_seed
from autograder.course.choices import chosen_assignment, require_named_assignment
from autograder.errors import StaffError
from autograder.files import write_whole
from autograder.grading.grader import setup_digest
from autograder.installation import usable_cores


@dataclass(frozen=True)
class ClassResult:
    scores: dict[str, float | None]  # the final ones, by submission; None where the grader failed
    failures: dict[str, str]  # why it did
    moved: dict[str, tuple[Move, float]]  # each score that this run changed, and what it is now
    graded: int
    up_to_date: int


def grade_class(
    bundle: Bundle,
    submissions: str | PathLike[str],
    output: str | PathLike[str],
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    adjustments: str | PathLike[str] | None = None,
    canvas: bool = False,
    rerun: bool = False,
    isolate: bool = True,
    progress: Callable[[int, int], None] = lambda done, total: None,
    say: Callable[[str], None] = lambda notice: None,
) -> ClassResult:
    """If the bundle has `only` some problems, the grades that `output` has for others are kept."""
    submissions, output = Path(submissions), Path(output)
    if output.resolve() == submissions.resolve():
        raise StaffError("the output folder must not be the folder of submissions")
    roster = read_roster(submissions, output)
    is_timed = any(each.submitted for each in roster)
    if is_timed:
        reason = "The uploads have times, and each assignment has its own late policy"
        require_named_assignment(bundle.course, bundle.choices, reason)
    regraded = set(bundle.assignment.problems)
    bundle = _with_problems_of_folder(bundle, roster, output)
    for notice in _notices(bundle, is_timed):
        say(notice)
    adjustments_file = Path(adjustments or output / "adjustments.csv")
    if not adjustments and not adjustments_file.exists():
        write_whole(adjustments_file, ",".join(COLUMNS) + "\n")
    granted = read_adjustments(adjustments_file, roster)

    settings = pickle.dumps((bundle, [submissions.resolve(), output.resolve()], isolate))
    keep = frozenset(bundle.assignment.problems) - regraded
    with _executor(settings, jobs, scheduler, isolate, say) as executor:
        run = Run(bundle, roster, granted, output, executor, keep, rerun, progress)
        run.grade_all()
        settle_kept(run, say)

    grades = run.grades()
    tables = Tables(bundle.assignment.title, bundle.assignment.problems, bundle.points, grades)
    tables.write(output, canvas)
    return ClassResult(
        scores={row.handin.name: row.score for row in tables.rows},
        failures={name: failure.reason for name, failure in run.failures.items()},
        moved=run.moved,
        graded=run.graded,
        up_to_date=run.unchanged,
    )


def _with_problems_of_folder(bundle: Bundle, roster: Sequence[Handin], output: Path) -> Bundle:
    """A regrade of some problems must leave the others in the total."""
    if not bundle.choices.only:
        return bundle
    course, choices = bundle.course, replace(bundle.choices, only=())
    summaries = filter(None, (Summary.read(output / each.name) for each in roster))
    held = {name for each in summaries for name in each.problems if name in course.problems}
    wanted = held | set(bundle.assignment.problems)
    if wanted == set(bundle.assignment.problems):
        return bundle
    if not (choices.assignment or course.default_assignment):
        alike = (name for name, each in course.assignments.items() if set(each.problems) == wanted)
        choices = replace(choices, assignment=next(alike, None))
    whole = chosen_assignment(course, choices)
    if foreign := sorted(wanted - set(whole.problems)):
        raise StaffError(
            f"{output} has grades for {', '.join(foreign)}, which are not in {whole.name}; choose "
            "their assignment, or another folder"
        )
    only = () if wanted == set(whole.problems) else tuple(wanted)
    return build_chosen(replace(choices, only=only))


def _notices(bundle: Bundle, is_timed: bool) -> list[str]:
    notices, assignment = [], bundle.assignment
    if is_timed and assignment.late is not None and not assignment.due:
        notices.append(f"course.toml gives {assignment.name} no `due`, so nothing counts as late.")
    if not bundle.choices.suite and secret_seed.is_public(bundle.course.secret_seed):
        notices.append("course.toml has no private `secret_seed`, so concealed inputs are public.")
    return notices


def _executor(
    settings: bytes,
    jobs: int | None,
    scheduler: str | None,
    isolate: bool,
    say: Callable[[str], None],
) -> AbstractContextManager[Executor]:
    if not scheduler:
        return on_this_machine(settings, jobs or usable_cores(), setup_digest(isolate))
    try:
        from autograder.batch.cluster import on_a_cluster
    except ImportError as error:
        raise StaffError("--scheduler needs Dask: install the `cluster` extra") from error
    return on_a_cluster(scheduler, settings, say)
