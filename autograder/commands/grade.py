"""autograder grade"""

import sys
from argparse import Namespace
from typing import TYPE_CHECKING

from autograder.commands.common import bundle_from
from autograder.files import write_whole
from autograder.grading.grader import Grader

if TYPE_CHECKING:
    from autograder.gradescope.entry import Entry


def run(arguments: Namespace) -> int:
    secrets = filter(None, [arguments.submission, arguments.metadata, arguments.json])
    isolate = not arguments.no_isolation
    with Grader(bundle_from(arguments), isolate=isolate, secrets=secrets) as grader:
        grader.warm_up()
        # Imported here, so that this process and the sandbox's load their libraries at once.
        from autograder.gradescope.entry import enter
        from autograder.policy.metadata import read_metadata
        from autograder.report.gradescope import dumps

        metadata = arguments.metadata and read_metadata(arguments.metadata)
        pictures = bool(arguments.json or arguments.html)
        entry = enter(grader, arguments.submission, metadata, pictures=pictures)
    if arguments.json:
        write_whole(arguments.json, dumps(entry.results))
    if arguments.html and entry.result:
        from autograder.report.html import report_html

        write_whole(arguments.html, report_html(entry.result))
    return print_entry(entry)


def print_entry(entry: "Entry") -> int:
    """Returns the exit status."""
    from autograder.report.terminal import print_report
    from autograder.report.wording import printable

    if not entry.result:
        print(entry.results["output"].partition("\n")[0])
        return 0
    print_report(entry.result)
    if entry.result.failure:
        print(printable(f"autograder: no score. {entry.result.failure}"), file=sys.stderr)
        return 2
    return 0
