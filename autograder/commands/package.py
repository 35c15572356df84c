"""autograder package"""

from argparse import Namespace

from autograder.commands.common import course_from
from autograder.course.problem import load_problems
from autograder.files import write_whole
from autograder.grading.result import total
from autograder.ship.package import package_files, zipped


def run(arguments: Namespace) -> int:
    course = course_from(arguments)
    points = total([problem.points for problem in load_problems(course)])
    write_whole(arguments.output, zipped(package_files(course)))
    print(f"Wrote {arguments.output}. On Gradescope, set the autograder's points to {points:g}.")
    if course.secret_seed.startswith("change this"):
        print("course.toml still has the published secret_seed. Change it, and package again.")
    return 0
