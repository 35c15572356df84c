"""autograder gradescope: what setup.sh and run_autograder call inside Gradescope's container."""

import json
import os
import tempfile
import time
from argparse import Namespace
from pathlib import Path

from autograder.commands import grade
from autograder.commands.common import course_from
from autograder.course.config import Options
from autograder.errors import StaffError
from autograder.files import BUNDLED_COURSE
from autograder.grading.grader import Grader

HOME = Path("/autograder")
DEFAULT_SECONDS = 600
CALLS_SHARE, WRITING_SECONDS = 0.9, 20  # of Gradescope's limit; the rest is for the report


def run(arguments: Namespace) -> int:
    vars(arguments).update(vars(Options.of_package(BUNDLED_COURSE)), html=None)
    return _build(arguments) if arguments.build else _grade(arguments)


def _grade(arguments: Namespace) -> int:
    arguments.submission = HOME / "submission"
    arguments.json = HOME / "results" / "results.json"
    metadata = HOME / "submission_metadata.json"
    arguments.metadata = metadata if metadata.exists() else None
    limit = float(os.environ.get("TIMEOUT_SECONDS") or DEFAULT_SECONDS)
    seconds = max(limit * CALLS_SHARE - WRITING_SECONDS, limit / 3)
    container = HOME if BUNDLED_COURSE.parent == HOME else None
    return grade.run(arguments, container, time.monotonic() + seconds)


def _build(arguments: Namespace) -> int:
    """Grade the reference, which also fills every cache. No permissions change at this stage."""
    if arguments.suite:  # it comes with no solution to try
        print(f"The suite has {Grader(course_from(arguments)).points:g} points.")
        return 0
    arguments.submission, arguments.metadata = BUNDLED_COURSE / "reference", None
    arguments.no_isolation = True  # the image may be built on another kernel than it runs on
    with tempfile.TemporaryDirectory() as folder:
        arguments.json = Path(folder, "results.json")
        status = grade.run(arguments)
        tests = json.loads(arguments.json.read_bytes())["tests"]
    if status or any(test["status"] != "passed" for test in tests):
        raise StaffError("the reference solutions do not get full marks")
    return 0
