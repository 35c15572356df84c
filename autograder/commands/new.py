"""autograder new"""

from argparse import Namespace

from autograder.ship.new_course import new_course


def run(arguments: Namespace) -> int:
    new_course(arguments.folder, arguments.original)
    print(f"Made a course in {arguments.folder}. Try: autograder audit --course {arguments.folder}")
    return 0
