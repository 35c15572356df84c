"""Extensions and score overrides, from a CSV file that staff keep and `batch` never rewrites."""

import csv
import difflib
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path

from autograder.batch.roster import Handin
from autograder.course.settings import Assignment
from autograder.errors import StaffError
from autograder.grading.result import Result
from autograder.policy.lateness import with_late_policy

COLUMNS = ("student", "extension_hours", "score", "reason")


@dataclass(frozen=True)
class Adjustment:
    extension_hours: float = 0
    score: float | None = None
    reasons: tuple[str, ...] = ()

    def applied(self, result: Result, assignment: Assignment, submitted: datetime | None) -> Result:
        """The result after the late policy and this adjustment."""
        due = assignment.due and assignment.due + timedelta(hours=self.extension_hours)
        result = with_late_policy(result, assignment, submitted, due)
        return replace(result, override=self.score, notes=[*result.notes, *self.reasons])


def read_adjustments(path: Path, roster: Sequence[Handin]) -> dict[str, Adjustment]:
    """By submission name. What is granted to one member of a group holds for the group."""
    known: dict[str, set[str]] = {}
    for handin in roster:
        for name in filter(None, [handin.name, *(part for s in handin.students for part in s)]):
            known.setdefault(_plain(name), set()).add(handin.name)
    adjustments: dict[str, Adjustment] = {}
    for line, row in _rows(path):
        try:
            matches = known.get(_plain(row["student"]), set())
            if len(matches) != 1:
                count = len(matches) or "none"
                raise ValueError(
                    f"{row['student']!r} matches {count} of the submissions; give an id, an email "
                    "or a submission's name"
                )
            [name] = matches
            adjustments[name] = _with_row(adjustments.get(name, Adjustment()), row)
        except ValueError as error:
            raise StaffError(f"{path}, line {line}: {error}") from error
    return adjustments


def _with_row(before: Adjustment, row: dict[str, str]) -> Adjustment:
    hours, score = _number(row, "extension_hours"), _number(row, "score")
    if hours is None and score is None:
        raise ValueError("it gives neither extension_hours nor a score")
    if not row["reason"]:
        raise ValueError("it gives no reason")
    if score is not None and before.score not in (None, score):
        raise ValueError(f"an earlier line sets this submission's score to {before.score:g}")
    granted = [f"an extension of {hours:g} hours"] if hours is not None else []
    granted += [f"a final score of {score:g}"] if score is not None else []
    reason = f"Course staff granted {' and '.join(granted)}: {row['reason']}"
    hours = max(before.extension_hours, hours or 0)
    return Adjustment(hours, before.score if score is None else score, (*before.reasons, reason))


def _number(row: dict[str, str], column: str) -> float | None:
    text = row[column]
    if text and (
        not re.fullmatch(r"\+?\d{0,6}[.,]?\d{1,9}([eE][-+]?0?[0-3])?", text)
        or re.fullmatch(r"[1-9]\d*,\d{3}", text)
    ):
        raise ValueError(f"{column} is {text!r}; write a plain number, such as 12.5")
    return float(text.replace(",", ".")) if text else None


def _plain(name: str) -> str:
    # Spreadsheets drop an id's leading zeros, and grades.csv puts ' before a formula.
    return " ".join(name.casefold().split()).lstrip("'0") or name


def _rows(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """The rows under the header, whatever the separator and whatever stands above it."""
    try:
        text = path.read_text("utf-8-sig")
    except FileNotFoundError as error:
        raise StaffError(f"{path} does not exist") from error
    except UnicodeDecodeError as error:
        raise StaffError(f"{path} is not UTF-8 text; save it as CSV UTF-8") from error
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        for cells in reader:
            header = [re.sub(r"[ -]+", "_", cell.strip().lower()) for cell in cells]
            if {"student", "reason"} <= set(header):
                _refuse_near_misses(path, header)
                for values in ([cell.strip() for cell in row] for row in reader):
                    if any(values[len(header) :]):
                        raise StaffError(
                            f"{path}, line {reader.line_num}: it has more cells than the header; "
                            f"put quotes around text that holds {separator!r}"
                        )
                    if any(values):
                        yield (
                            reader.line_num,
                            dict.fromkeys(COLUMNS, "") | dict(zip(header, values, strict=False)),
                        )
                return
    if text.strip():
        raise StaffError(f"{path} needs the header {','.join(COLUMNS)}")


def _refuse_near_misses(path: Path, header: list[str]) -> None:
    """Other columns are staff's own, but a misspelt one of ours must not be passed over."""
    absent = sorted(set(COLUMNS) - set(header))
    for name in sorted(set(header) - set(COLUMNS)):
        for meant in difflib.get_close_matches(name, absent, n=1, cutoff=0.45):
            raise StaffError(f"{path}: the column {name!r} is not read; call it {meant!r}")
