"""Reads course.toml."""

import json
from pathlib import Path
from typing import Any

from autograder.course import secret_seed
from autograder.course.settings import Assignment, Course, LateStep, ProblemSettings, WrittenPart
from autograder.errors import StaffError
from autograder.limits import Limits
from autograder.times import moment
from autograder.toml_file import read_toml

_SCHEMA = Path(__file__).with_name("course.schema.json")


def read_course(root: Path) -> Course:
    path = root / "course.toml"
    table = read_toml(path, json.loads(_SCHEMA.read_bytes()))
    problems = {name: ProblemSettings(**each) for name, each in table["problems"].items()}
    assignments = {
        name: _assignment(name, each, list(problems), path)
        for name, each in table["assignments"].items()
    }
    sole = next(iter(assignments)) if len(assignments) == 1 else None
    return Course(
        name=table["name"],
        problems=problems,
        assignments=assignments,
        default_assignment=table.get("default_assignment", sole),
        seed=str(table.get("seed", 0)),
        secret_seed=secret_seed.in_force(root, str(table.get("secret_seed", 0))),
        data=table.get("data"),
        limits=Limits(**table.get("limits", {})),
        refused_imports=tuple(table.get("refused_imports", ())),
    )


def _assignment(name: str, table: dict[str, Any], problems: list[str], path: Path) -> Assignment:
    for problem in table["problems"]:
        if problem not in problems:
            raise StaffError(
                f"{path}: assignments.{name}.problems: there is no [problems.{problem}]"
            )
    try:
        due = moment(table["due"]) if "due" in table else None
    except ValueError as error:
        raise StaffError(f"{path}: assignments.{name}.due: {error}") from error
    late = [LateStep(**step) for step in table.get("late", ())]
    return Assignment(
        name=name,
        title=table.get("title", name),
        problems=table["problems"],
        written=[WrittenPart(**part) for part in table.get("written", ())],
        due=due,
        late=sorted(late, key=lambda step: step.within_hours) if "late" in table else None,
        submissions_per_day=table.get("submissions_per_day"),
    )
