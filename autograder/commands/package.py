"""autograder package"""

from argparse import Namespace

from autograder.commands.common import course_from
from autograder.files import write_whole
from autograder.grading.grader import Grader
from autograder.ship.package import package_zip


def run(arguments: Namespace) -> int:
    course = course_from(arguments)
    points = Grader(course).points
    write_whole(arguments.output, package_zip(course))
    print(f"Wrote {arguments.output}. On Gradescope, set the autograder's points to {points:g}.")
    if course.secret_seed.startswith("change this"):
        print("course.toml still has the published secret_seed. Change it, and package again.")
    return 0
