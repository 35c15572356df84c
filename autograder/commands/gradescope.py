"""autograder gradescope: what setup.sh and run_autograder call inside Gradescope's container."""

from argparse import Namespace

from autograder.commands.grade import print_entry
from autograder.gradescope.container import grade_the_submission, prepare_the_image


def run(arguments: Namespace) -> int:
    if arguments.build:
        print(prepare_the_image())
        return 0
    return print_entry(grade_the_submission(isolate=not arguments.no_isolation))
