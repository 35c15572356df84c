"""autograder grade"""

import sys
from argparse import Namespace

from autograder.commands.common import course_from, sandbox_for
from autograder.files import write_whole


def run(arguments: Namespace) -> int:
    course = course_from(arguments)
    with sandbox_for(course, arguments, arguments.submission, arguments.metadata) as sandbox:
        # Imported here, so that this process and the sandbox's load their libraries at once.
        from autograder.course.problem import load_problems
        from autograder.grading.pictures import draw_pictures
        from autograder.grading.pipeline import Grading
        from autograder.report import gradescope, terminal

        problems = load_problems(course)
        sandbox.isolation()
        grading = Grading(arguments.submission, course, problems).run(sandbox)
    result = grading.result(draw_pictures if arguments.json or arguments.html else None)
    if arguments.json:
        write_whole(arguments.json, gradescope.results_json(result))
    if arguments.html:
        from autograder.report.html import report_html

        write_whole(arguments.html, report_html(result))
    terminal.print_report(result)
    if result.has_grader_fault:
        print("autograder: the grader itself failed on some checks; see above", file=sys.stderr)
        return 2
    return 0
