"""autograder stubs"""

from argparse import Namespace

from autograder.commands.common import course_from
from autograder.course.problem import load_problems
from autograder.files import write_whole
from autograder.ship.stubs import stub_of


def run(arguments: Namespace) -> int:
    course = course_from(arguments)
    for problem in load_problems(course):
        if (stub := stub_of(problem.reference, problem.functions)) != problem.stub:
            write_whole(course.template(problem.name), stub)
            print(f"Wrote {course.template(problem.name)}")
    return 0
