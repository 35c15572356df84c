"""autograder handout"""

from argparse import Namespace

from autograder.commands.common import course_from
from autograder.course.config import ALL
from autograder.course.problem import load_problems
from autograder.errors import StaffError
from autograder.files import write_folder
from autograder.ship.handout import handout_files


def run(arguments: Namespace) -> int:
    course = course_from(arguments)
    if course.assignment.name == ALL:
        if arguments.assignment or len(course.assignments) > 1:
            raise StaffError(
                "a handout is for one assignment, since one may give another away; pass "
                f"--assignment with one of {', '.join(course.assignments)}"
            )
        [only] = course.assignments
        course = course_from(Namespace(**vars(arguments) | {"assignment": only}))
    write_folder(arguments.output, handout_files(course, load_problems(course)))
    print(f"Wrote the handout for {course.assignment.name} to {arguments.output}.")
    print("Students run `python3 check.py` in it.")
    return 0
