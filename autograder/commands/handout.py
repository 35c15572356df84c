"""autograder handout"""

from argparse import Namespace

from autograder.commands.common import bundle_from
from autograder.ship.handout import write_handout


def run(arguments: Namespace) -> int:
    bundle = bundle_from(arguments)
    write_handout(bundle, arguments.output)
    print(f"Wrote the handout for {bundle.assignment.name} to {arguments.output}.")
    print("Students run `python3 check.py` in it.")
    return 0
