"""autograder audit"""

from argparse import Namespace

from autograder.audit.run import audit
from autograder.commands.common import bundle_from
from autograder.report.wording import printable


def run(arguments: Namespace) -> int:
    complaints = audit(
        bundle_from(arguments),
        submissions=arguments.submissions,
        seeds=arguments.seeds,
        quick=arguments.quick,
        isolate=not arguments.no_isolation,
        say=lambda line: print(printable(line), flush=True),
    )
    print(f"Audit failed: {len(complaints)} to look at." if complaints else "Audit passed.")
    return 1 if complaints else 0
