"""autograder check: the student's self-check. It runs their own code, so it needs no isolation."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.commands.common import course_from, sandbox_for
from autograder.course.config import SELF_CHECK
from autograder.files import write_whole

if TYPE_CHECKING:
    from autograder.grading.pipeline import Grading

UPLOAD = "submission.zip"


def run(arguments: Namespace) -> int:
    handouts = (folder / SELF_CHECK for folder in (arguments.folder, Path()))
    own = next((folder for folder in handouts if (folder / "course.toml").is_file()), None)
    arguments.course = arguments.course or own
    course = course_from(arguments)
    with sandbox_for(course, arguments) as sandbox:
        # Imported here, so that this process and the sandbox's load their libraries at once.
        from autograder.course.problem import load_problems
        from autograder.grading.attempt import Outcomes
        from autograder.grading.judge import judge
        from autograder.grading.memory import Memory
        from autograder.grading.pipeline import Grading
        from autograder.report.terminal import print_report
        from autograder.upload.unpack import unpack

        problems = load_problems(course, visible_only=True)
        concealed = sum(problem.concealed_points for problem in problems)
        notes = [f"Gradescope has another {concealed:g} points on concealed inputs."] * bool(
            concealed
        )
        outcomes: Outcomes = {}
        memory = Memory({})
        for _ in _saves(arguments.folder) if arguments.watch else [None]:
            grading = Grading(partial(unpack, arguments.folder), course, problems, outcomes)
            grading.run(sandbox)
            memory = Memory(memory.kept)
            result = grading.result(memory.judge if arguments.watch else judge)
            if arguments.watch and sys.stdout.isatty():
                print("\x1b[H\x1b[2J", end="")
            print_report(replace(result, notes=notes))
            if arguments.zip is not None:
                _zip(grading, arguments.zip or arguments.folder / UPLOAD)
            outcomes = grading.current_outcomes()
    return 0 if all(check.passed for check in result.checks) else 1


def _saves(folder: Path) -> Iterator[object]:
    """Yields now, and then after each save."""
    import watchfiles

    only_code = watchfiles.PythonFilter(extra_extensions=[".ipynb"])
    changes = watchfiles.watch(
        folder, watch_filter=only_code, step=5, rust_timeout=20, yield_on_timeout=True
    )
    yield next(changes)  # the watch is on by now, so no save during the first check is missed
    while True:
        print("Watching for changes. Ctrl-C stops.", flush=True)
        yield next(filter(None, changes))


def _zip(grading: "Grading", path: Path) -> None:
    from autograder.ship.package import zipped

    files = {}
    for attempt in grading.attempts.values():
        for name, file in attempt.program.files.items():
            files[name.removesuffix(".py") + ".ipynb" if file.is_notebook else name] = (
                file.entry.read()
            )
    for problem in grading.problems:
        if problem.name not in grading.attempts:
            print(f"{problem.name}.py is left out of the zip; the report says why.")
    write_whole(Path(path), zipped(files))
    print(f"Wrote {path}, with {', '.join(files) or 'no files'}.")
