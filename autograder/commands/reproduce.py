"""autograder reproduce: a failing call's inputs, with a script that repeats it."""

import pickle
import re
from argparse import Namespace
from functools import partial

from autograder import wire
from autograder.commands.common import course_from, sandbox_for
from autograder.course import modules
from autograder.course.problem import load_problems
from autograder.errors import StaffError
from autograder.files import ENGINE, write_folder
from autograder.grading.pipeline import Grading
from autograder.report.wording import feedback, printable
from autograder.upload.unpack import unpack


def run(arguments: Namespace) -> int:
    course = course_from(arguments)
    problems = [
        p
        for p in load_problems(course)
        if not arguments.check or arguments.check.startswith(f"{p.name}.")
    ]
    grading = Grading(partial(unpack, arguments.submission), course, problems, {})
    with sandbox_for(course, arguments, arguments.submission) as sandbox:
        grading.run(sandbox)
    failed = {c.id: (p.name, c) for p in grading.result().problems for c in p.checks if c.failed_on}
    if not failed or (arguments.check and arguments.check not in failed):
        raise StaffError(
            f"no such call fails; the checks with a failing call are: {', '.join(failed) or 'none'}"
        )
    name, check = failed[arguments.check or next(iter(failed))]
    attempt = grading.attempts[name]
    [item] = [item for item in attempt.problem.items if item.id == check.id]
    case = item.cases[check.failed_on[0]]

    calls = []
    for call in (case.calls[label] for label in item.check.labels):
        driver, args = wire.loads(
            bytearray(call.arguments), trusted=True, resolve=partial(modules.load, course.root)
        )
        calls.append((call.function, driver, args))
    files = {
        f"code/{path}": _without_magics(file.text).encode()
        for path, file in attempt.program.files.items()
    }
    for module, source in attempt.problem.provided_sources.items():
        files[f"code/{module.replace('.', '/')}.py"] = source.encode()
    files["inputs.pickle"] = pickle.dumps((name, calls), protocol=4)
    files["repeat.py"] = (ENGINE / "ship" / "templates" / "repeat.py.txt").read_bytes()
    files["README.txt"] = printable(
        "\n".join([f"{check.id}, on {case.title}", *feedback(check), ""])
    ).encode()
    write_folder(arguments.output, files)
    print(f"Wrote {check.id}, on {case.title}, to {arguments.output}.")
    print(
        "`python repeat.py` there repeats the call. It runs the student's code without isolation."
    )
    if check.concealed:
        print("This input is concealed: keep it from students until grades are published.")
    return 0


def _without_magics(code: str) -> str:
    return re.sub(r"(?m)^(\s*)((?:\w+ *= *)?[%!][a-zA-Z])", r"\1pass  # \2", code)
