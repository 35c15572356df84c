"""Pieces of the student's own code, to show beside what is wrong with it."""

from autograder.grading.result import Excerpt
from autograder.runtimes.seam import Program
from autograder.sandbox.protocol import Place

_BEFORE, _AFTER = 4, 2
_MOST_LINES, _MOST_COLUMNS = 60, 200


def around(place: Place | None, program: Program) -> list[Excerpt]:
    """One excerpt, or none if the place is not in the student's files."""
    own = program.excerpt(place, 0, 0) if place else []
    if not place or not own:
        return []
    return [_excerpt(program.place(place), own[0][0], program.excerpt(place, _BEFORE, _AFTER))]


def of_function(function: str, program: Program) -> list[Excerpt]:
    """One excerpt, or none if the definition cannot be found."""
    place = program.definition(function)
    lines = program.excerpt(place, 0, _MOST_LINES) if place else []
    if not lines:
        return []
    (first, heading), *rest = lines
    body = []
    for number, text in rest:
        is_inside = _indent(text) > _indent(heading) or text.strip()[:1] in ("", ")", "#")
        if not is_inside:
            break
        body.append((number, text))
    return [_excerpt(program.place(place), first, [lines[0], *body])]


def _excerpt(place: str, marked: int, lines: list[tuple[int, str]]) -> Excerpt:
    kept = [number for number, text in lines if text.strip() or number == marked]
    shown = {
        number: text[:_MOST_COLUMNS] for number, text in lines if kept[0] <= number <= kept[-1]
    }
    return Excerpt(place, marked, shown)


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())
