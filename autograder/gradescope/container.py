"""What setup.sh and run_autograder have done inside Gradescope's container."""

import os
import time
from pathlib import Path

from autograder.bundle.build import build_chosen, without_cases
from autograder.course import secret_seed
from autograder.errors import StaffError
from autograder.files import BUNDLED_COURSE, write_whole
from autograder.gradescope.entry import Entry, enter
from autograder.grading.grader import Grader
from autograder.policy.metadata import read_metadata
from autograder.report.gradescope import dumps
from autograder.ship.package import choices_in_package

HOME = Path("/autograder")
DEFAULT_SECONDS = 600
CALLS_SHARE, WRITING_SECONDS = 0.9, 20  # of Gradescope's limit; the rest is for the report


def grade_the_submission(isolate: bool) -> Entry:
    limit = float(os.environ.get("TIMEOUT_SECONDS") or DEFAULT_SECONDS)
    deadline = time.monotonic() + max(limit * CALLS_SHARE - WRITING_SECONDS, limit / 3)
    bundle = build_chosen(choices_in_package(BUNDLED_COURSE))
    path = HOME / "submission_metadata.json"
    metadata = read_metadata(path) if path.exists() else None
    disposable = BUNDLED_COURSE.parent == HOME
    with Grader(bundle, isolate=isolate, secrets=[HOME], disposable=disposable) as grader:
        entry = enter(grader, HOME / "submission", metadata, deadline=deadline)
    write_whole(HOME / "results" / "results.json", dumps(entry.results))
    return entry


def prepare_the_image() -> str:
    """Grade the reference, which also fills every cache. Returns what staff should know."""
    choices, notes = choices_in_package(BUNDLED_COURSE), []
    if choices.suite:  # it comes with no solution to try
        return f"The suite has {build_chosen(choices).points:g} points."
    course = without_cases(choices).course
    if secret_seed.is_public(course.secret_seed):  # a zip of the repository, not made by `package`
        secret_seed.draw_and_keep(BUNDLED_COURSE)
        drawn = secret_seed.in_force(BUNDLED_COURSE, course.secret_seed)
        notes.append(f'To grade alike elsewhere, put secret_seed = "{drawn}" in course.toml.')
    if not course.default_assignment:
        notes.append("course.toml has no default_assignment, so all are graded, with no policy.")
    bundle = build_chosen(choices)
    # The image may be built on another kernel than it runs on, and no permission may change yet.
    with Grader(bundle, isolate=False) as grader:
        result = grader.grade(BUNDLED_COURSE / "reference", pictures=True)
    if failed := next((check for check in result.checks if not check.passed), None):
        raise StaffError(
            f"the reference solutions do not get full marks: {failed.id}: {failed.findings[0]}"
        )
    return "\n".join([f"The reference solutions get all {bundle.points:g} points.", *notes])
