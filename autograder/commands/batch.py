"""autograder batch"""

import sys
from argparse import Namespace

from autograder.batch.whole_class import grade_class
from autograder.commands.common import bundle_from
from autograder.errors import StaffError
from autograder.report.wording import printable


def run(arguments: Namespace) -> int:
    done = grade_class(
        bundle_from(arguments),
        arguments.submissions,
        arguments.output,
        jobs=arguments.jobs,
        scheduler=arguments.scheduler,
        adjustments=arguments.adjustments,
        canvas=arguments.canvas,
        rerun=arguments.rerun,
        isolate=not arguments.no_isolation,
        progress=_show_progress,
        say=lambda notice: print(notice, flush=True),
    )
    for name, (move, score) in sorted(done.moved.items()):
        print(printable(f"{name}: {move.old_score:g} -> {score:g} ({move.why})"))
    print(
        f"Graded {done.graded}, of which {len(done.moved)} moved; "
        f"{done.up_to_date} were up to date."
    )
    print(f"See {arguments.output / 'grades.csv'} and {arguments.output / 'index.html'}.")
    if done.failures:
        name, reason = min(done.failures.items())
        raise StaffError(
            printable(
                f"{len(done.failures)} have no score, and their cells are empty. Mend the cause, "
                f"and run this again. For {name}: {reason}"
            )
        )
    return 0


def _show_progress(count: int, total: int) -> None:
    if sys.stderr.isatty():
        print(f"\r{count}/{total}", end="\n" if count == total else "", file=sys.stderr, flush=True)
    elif count == total or count % max(1, total // 10) == 0:
        print(f"{count}/{total}", file=sys.stderr, flush=True)
