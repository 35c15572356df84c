"""Asks about three other ranges of slack, in a new copy of the course."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import tomli_w

from autograder.errors import StaffError
from autograder.kit import Source
from checks.cases.slack import KEYS, QUESTIONS, Key, slips, verdict_mistakes
from checks.slack import PLACES, rubric

_FUNCTIONS = ("first_point", "second_point", "third_point")

# The first rule has no answer where every point is a tie, or where only some are misclassified.
_RULE_FOR_THE_ORIGINAL_RANGES = """\
`correct` is `True` if such points are classified correctly, and `False` if not. A point exactly on
the decision boundary is a tie: wherever that can happen, answer `correct` for the other points.
"""
_RULE_FOR_ANY_RANGE = """\
`correct` is `False` if such a point can be misclassified, and `True` if it cannot. A point exactly
on the decision boundary is a tie, and does not count as misclassified.
"""

_MODULE_HEAD = '''\
"""What a point's slack says about it (hw2 1.1). The statement is in slack.md."""

from typing import Any
'''
_FUNCTION_HEAD = '''

def {function}() -> dict[str, Any]:
    """For {slack}: a record of `places`, a list of names, and `correct`, True or False."""
'''

# What each submission in audit/slack/right/ defines, and how a question is put to it.
_RIGHT_ANSWERS = {
    "def record(": "record({places}, {correct})",
    "def describe(": "describe(lambda xi: {condition})",
}


class Question(NamedTuple):
    number: int
    function: str
    slack: str

    @property
    def key(self) -> Key:
        return KEYS[self.slack]

    @property
    def stem(self) -> str:
        """The names of its two checks start with this."""
        return self.function.partition("_")[0]


def rewrite(source: Source, files: Mapping[str, bytes]) -> dict[str, bytes | None]:
    old = [Question(number, *asked) for number, asked in enumerate(QUESTIONS.items(), 1)]
    new = _draw(source, old)
    texts = {
        "student_template/slack.py": _stub(new),
        "reference/slack.py": _reference(new),
        "audit/slack/wrong.toml": _wrong_submissions(old, new),
    }
    for before, after in zip(old, new, strict=True):
        for (path, phrase), (_, replacement) in zip(_phrases(before), _phrases(after), strict=True):
            text = texts.get(path) or _text(files[path])
            texts[path] = _replaced(path, text, phrase, replacement)
    statement = "student_template/slack.md"
    if _RULE_FOR_ANY_RANGE not in texts[statement]:
        texts[statement] = _replaced(
            statement, texts[statement], _RULE_FOR_THE_ORIGINAL_RANGES, _RULE_FOR_ANY_RANGE
        )
    texts |= _right_submissions(files, old, new)
    # Any other labelled submission answers questions that are no longer asked.
    stale = dict.fromkeys(path for path in files if path.startswith("audit/slack/"))
    return stale | {path: text.encode() for path, text in texts.items()}


def _draw(source: Source, old: list[Question]) -> list[Question]:
    """No question has the places that it had before, or those of another question."""
    rng = source.rng("slack questions", concealed=True)
    # Places are drawn before ranges, so that no list of them is a better guess than another.
    ranges: dict[tuple[str, ...], list[str]] = {}
    for slack, key in KEYS.items():
        ranges.setdefault(tuple(key.places), []).append(slack)
    groups = list(ranges.values())
    while True:
        chosen = rng.choice(len(groups), len(old), replace=False)
        new = [
            Question(number, function, str(rng.choice(groups[group])))
            for number, (function, group) in enumerate(zip(_FUNCTIONS, chosen, strict=True), 1)
        ]
        pairs = zip(old, new, strict=True)
        if all(before.key.places != after.key.places for before, after in pairs):
            return new


# Files that are edited in place, so that the staff's own changes to them last


def _phrases(question: Question) -> list[tuple[str, str]]:
    """Each phrase that names the question, after the path of its file."""
    number, function, slack = question
    return [
        ("student_template/slack.md", f"| {number} | `{function}()` | {slack} |"),
        ("student_template/report_slack.py", f'"{number}. {slack}", slack.{function}()'),
        ("checks/cases/slack.py", f'"{function}": "{slack}"'),
        ("checks/slack.py", f"def {question.stem}_places("),
        ("checks/slack.py", f"def {question.stem}_correct("),
        ("checks/slack.py", f"1.1.{number}: where a point with {slack} can be"),
        ("checks/slack.py", f"1.1.{number}: whether a point with {slack} is"),
    ]


def _text(content: bytes) -> str:
    return content.decode().replace("\r\n", "\n")


def _replaced(path: str, text: str, old: str, new: str) -> str:
    if old not in text:
        raise StaffError(f"{path} must hold {old!r}, which checks/variants/slack.py replaces")
    return text.replace(old, new)


def _right_submissions(
    files: Mapping[str, bytes], old: list[Question], new: list[Question]
) -> dict[str, str]:
    """Each keeps its own way to write an answer, and gets new graded functions."""
    texts = {}
    for path, content in files.items():
        if path.startswith("audit/slack/right/") and path.endswith(".py"):
            head = _text(content).partition(f"\n\ndef {old[0].function}(")[0]
            for definition, answer in _RIGHT_ANSWERS.items():
                if definition in head:
                    texts[path] = head + "".join(_right_function(each, answer) for each in new)
    return texts


def _right_function(question: Question, answer: str) -> str:
    value = answer.format(
        places=json.dumps(question.key.places),
        correct=question.key.correct,
        condition=question.slack.replace(" = ", " == "),
    )
    return f"\n\ndef {question.function}():\n    return {value}\n"


# Files that are written anew


def _stub(questions: list[Question]) -> str:
    text = _MODULE_HEAD
    for _, function, slack in questions:
        text += _FUNCTION_HEAD.format(function=function, slack=slack)
        text += "    raise NotImplementedError  # replace this line with your code\n"
    return text


def _reference(questions: list[Question]) -> str:
    text = _MODULE_HEAD
    for question in questions:
        key = question.key
        text += _FUNCTION_HEAD.format(function=question.function, slack=question.slack)
        text += f"    # {key.reason}\n    return {_record(key.places, key.correct)}\n"
    return text


def _record(places: list[str], correct: bool | str) -> str:
    return f'{{"places": {json.dumps(places)}, "correct": {correct!r}}}'


def _wrong_submissions(old: list[Question], new: list[Question]) -> str:
    points = {check.function.__name__: check.points for check in rubric.checks}
    asked = [question.key for question in new]
    entries: dict[str, dict[str, Any]] = {}
    for before, question in zip(old, new, strict=True):
        key = question.key
        worth = points[f"{before.stem}_places"], points[f"{before.stem}_correct"]
        for count, (record, mistakes, lost) in enumerate(_wrong_answers(key, asked, *worth), 1):
            entry = entries[f"{question.function}_{count}"] = {
                "change": [[_record(key.places, key.correct), record]],
                "score": sum(points.values()) - lost,
            }
            if mistakes:
                [entry["mistake"]] = mistakes
    return "# Wrong submissions, each a change to the reference.\n\n" + tomli_w.dumps(entries)


def _wrong_answers(
    key: Key, asked: list[Key], for_places: float, for_correct: float
) -> Iterator[tuple[str, list[str], float]]:
    """Each one's record, the mistake that it is told, if any, and the points that it loses."""
    for places, mistake in slips(key, asked):
        lost = for_places / 2 if mistake == "end_of_range" else for_places
        yield _record(places, key.correct), [mistake], lost
    yield _record(list(PLACES), key.correct), [], for_places
    yield _record(key.places, not key.correct), verdict_mistakes(key), for_correct
    yield _record(key.places, "yes or no"), [], for_correct
