"""autograder package"""

from argparse import Namespace

from autograder.commands.common import bundle_from
from autograder.course import secret_seed
from autograder.ship.package import write_package


def run(arguments: Namespace) -> int:
    bundle = bundle_from(arguments)
    shipped, points = write_package(bundle, arguments.output), bundle.points
    print(f"Wrote {arguments.output}. On Gradescope, set the autograder's points to {points:g}.")
    if shipped is not bundle:
        print(
            "course.toml has no private secret_seed, so one was drawn and put in "
            f"{secret_seed.path_for(bundle.root)}. Every command uses it from now on. Keep it with "
            "the course, and from students."
        )
    return 0
