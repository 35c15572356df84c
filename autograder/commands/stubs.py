"""autograder stubs"""

from argparse import Namespace

from autograder.commands.common import bundle_from
from autograder.course.settings import ALL
from autograder.ship.stubs import write_stubs


def run(arguments: Namespace) -> int:
    for path in write_stubs(bundle_from(arguments, assignment=ALL)):
        print(f"Wrote {path}")
    return 0
