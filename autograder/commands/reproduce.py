"""autograder reproduce"""

from argparse import Namespace

from autograder.commands.common import bundle_from
from autograder.ship.reproduction import reproduce


def run(arguments: Namespace) -> int:
    only = [arguments.check.partition(".")[0]] if arguments.check else arguments.only
    exported = reproduce(
        bundle_from(arguments, only=only),
        arguments.submission,
        arguments.output,
        check=arguments.check,
        isolate=not arguments.no_isolation,
    )
    print(f"Wrote {exported.check.id}, on {exported.case_title}, to {arguments.output}.")
    print(
        "`python repeat.py` there repeats the call. It runs the student's code without isolation."
    )
    if exported.check.concealed:
        print("This input is concealed: keep it from students until grades are published.")
    return 0
