"""A course of two tiny problems, quick to build and easy to edit."""

from support import write_files

RUBRIC = """
from autograder.kit import Failure, Rubric, Tolerance, distance

CLOSE = Tolerance("value", 1e-6)
rubric = Rubric("{name}")


@rubric.check(points=1)
def value(case, given):
    '''The value is right'''
    if not CLOSE.allows(distance(given.number(), case.right)):
        raise Failure(f"You return {{given.number()!r}}; expected {{case.right!r}}.")
"""
FILES = {
    "course.toml": """
name = "Small"
seed = 1
secret_seed = "private"

[problems]
scale = { points = 10, data = ["factor.txt"] }
total = { points = 5 }

[assignments.hw1]
problems = ["scale", "total"]
due = 2026-10-10T12:00:00Z
late = [{ within_hours = 48, credit = 0.5 }]
""",
    "checks/scale.py": RUBRIC.format(name="scale"),
    "checks/total.py": RUBRIC.format(name="total"),
    "checks/key/__init__.py": "OFFSET = 0\n",
    "checks/cases/generators.py": "GENERATORS = {'factor.txt': lambda rng: b'2'}\n",
    "checks/cases/scale.py": """
from autograder.kit import Call, Case
from checks.key import OFFSET

def cases(source):
    factor = float(source.content("factor.txt"))
    for concealed in (False, True):
        for x in source.rng("scale", concealed).uniform(1, 9, 3):
            calls = {"given": Call("scale", x)}
            yield Case(f"x = {float(x)!r}", calls, concealed=concealed, right=factor * x + OFFSET)
""",
    "checks/cases/total.py": """
from autograder.kit import Call, Case

def cases(source):
    for concealed in (False, True):
        for x in source.rng("total", concealed).uniform(1, 9, (3, 4)):
            yield Case("4 numbers", {"given": Call("total", x)}, concealed=concealed, right=x.sum())
""",
    "reference/scale.py": "def scale(x):\n    return 2 * x\n",
    "reference/total.py": "def total(x):\n    return x.sum()\n",
    "student_template/scale.py": "def scale(x):\n    raise NotImplementedError"
    "  # replace this line with your code\n",
    "student_template/total.py": "def total(x):\n    raise NotImplementedError"
    "  # replace this line with your code\n",
    "student_template/scale.md": "Double x.",
    "student_template/total.md": "Add up x.",
}
RIGHT = {name: FILES[f"reference/{name}"] for name in ("scale.py", "total.py")}


def small_course(folder, **changed):
    return write_files(folder, FILES | changed)


def export(files, times):
    """Gradescope's export, with a time for each submission."""
    entries = (f"{name}:\n  :created_at: {time} Z\n" for name, time in times.items())
    return files | {"submission_metadata.yml": "".join(entries)}
