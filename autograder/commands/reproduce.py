"""autograder reproduce"""

from argparse import Namespace

from autograder.commands.common import bundle_for_check
from autograder.ship.reproduction import reproduce


def run(arguments: Namespace) -> int:
    exported = reproduce(
        bundle_for_check(arguments, arguments.check),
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
