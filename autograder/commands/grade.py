"""autograder grade"""

import json
import math
import sys
from argparse import Namespace
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from autograder.commands.common import course_from, sandbox_for
from autograder.files import write_whole


def run(arguments: Namespace, container: Path | None = None, deadline: float = math.inf) -> int:
    """`container` is the grader's home in a throwaway container, whose permissions may change."""
    course = course_from(arguments)
    secrets = arguments.submission, arguments.metadata, arguments.json
    with sandbox_for(course, arguments, *secrets, container, disposable=bool(container)) as sandbox:
        # Imported here, so that this process and the sandbox's load their libraries at once.
        from autograder.grading.grader import Grader
        from autograder.grading.judge import judge
        from autograder.grading.pictures import judge_and_draw, prepare_to_draw
        from autograder.policy.lateness import with_late_policy
        from autograder.policy.metadata import read_metadata
        from autograder.policy.rate_limit import results_if_over_limit
        from autograder.report import gradescope, terminal
        from autograder.upload.unpack import unpack

        metadata = arguments.metadata and read_metadata(arguments.metadata)
        per_day = course.assignment.submissions_per_day
        if metadata and (previous := results_if_over_limit(metadata, per_day)):
            if arguments.json:
                write_whole(arguments.json, json.dumps(previous))
            print(previous["output"].partition("\n")[0])
            return 0
        grader = Grader(course)
        grading = grader.grading(partial(unpack, arguments.submission), {})
        sandbox.isolation()
        illustrated = arguments.json or arguments.html
        if deadline < math.inf:  # memory is short too, so one thing at a time
            grading.run(sandbox, parallel=False, deadline=deadline)
        else:
            meanwhile = partial(prepare_to_draw, grader.problems if illustrated else [])
            _together(partial(grading.run, sandbox), meanwhile)

    result = grading.result(judge_and_draw if illustrated else judge)
    if metadata:
        result = with_late_policy(result, course.assignment, metadata.submitted, metadata.due)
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


def _together(work: Callable[[], None], meanwhile: Callable[[], None]) -> None:
    with ThreadPoolExecutor(1) as thread:
        other = thread.submit(meanwhile)
        work()
        other.result()
