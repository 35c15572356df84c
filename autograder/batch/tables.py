"""The class's spreadsheets and its page, made from each submission's summary."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from autograder.batch.roster import Handin, Student
from autograder.batch.stored import Summary
from autograder.files import write_whole
from autograder.report.html import render
from autograder.report.wording import printable

BINS = 10
GRADER_FAILED = "The grader failed on this submission, so it has no score."


@dataclass(frozen=True)
class Row:
    """What the tables need of one submission. It has no scores if the grader failed on it."""

    handin: Handin
    problems: dict[str, float] = field(default_factory=dict)
    totals: tuple[float, ...] = ()  # raw, penalty, final, most
    note: str = GRADER_FAILED
    moved: list[Any] = field(default_factory=list)

    @property
    def students(self) -> list[Student]:
        return self.handin.students or [Student()]


class Tables:
    def __init__(self, title: str, graded: Iterable[tuple[Handin, Summary | None]]) -> None:
        self.title = title
        self.rows: list[Row] = []
        self.titles: dict[str, str] = {}  # of the checks, by id
        self.passes: Counter[str] = Counter()
        self.mistakes: dict[str, tuple[str, list[Row]]] = {}  # the advice, and who needs it
        for handin, summary in graded:
            if summary:
                self._add(handin, summary)
            else:
                self.rows.append(Row(handin))
        self.problems = list(dict.fromkeys(name for row in self.rows for name in row.problems))
        self.scores = sorted(row.totals[2] for row in self.rows if row.totals)
        self.max_score = max((row.totals[3] for row in self.rows if row.totals), default=0)

    def _add(self, handin: Handin, s: Summary) -> None:
        totals = s.raw_score, s.penalty, s.score, s.max_score
        row = Row(handin, s.problems, totals, " ".join(s.notes), s.moved)
        self.rows.append(row)
        for name, title, _, _, passed in s.checks:
            self.titles.setdefault(name, title)
            self.passes[name] += passed
        for name, advice in s.mistakes.items():
            self.mistakes.setdefault(name, (advice, []))[1].append(row)

    def write(self, output: Path, canvas: bool) -> None:
        _write_csv(output / "grades.csv", self._grades())
        _write_csv(output / "changes.csv", self._changes())
        if canvas or (output / "canvas.csv").exists():  # a stale one could be imported by mistake
            _write_csv(output / "canvas.csv", self._canvas())
        write_whole(output / "index.html", render("class.html", tables=self))

    def frequent_mistakes(self) -> list[tuple[str, str, list[Row]]]:
        found = [(name, advice, rows) for name, (advice, rows) in self.mistakes.items()]
        return sorted(found, key=lambda each: (-len(each[2]), each[0]))

    def histogram(self) -> list[tuple[float, int]]:
        """The lower edge of each bin, and its count. Full marks fall into the last."""
        width = (self.max_score or 1) / BINS
        counts = Counter(min(max(int(score / width), 0), BINS - 1) for score in self.scores)
        return [(round(index * width, 1), counts[index]) for index in range(BINS)]

    def _grades(self) -> Iterator[list[Any]]:
        totals = ["raw_score", "penalty", "final_score", "max_score"]
        yield ["submission", *Student._fields, "submitted", *self.problems, *totals, "note"]
        for row in self.rows:
            time = row.handin.submitted and row.handin.submitted.isoformat(" ", "seconds")
            scores = [*map(row.problems.get, self.problems), *(row.totals or [None] * len(totals))]
            for student in row.students:
                yield [row.handin.name, *student, time, *scores, row.note]

    def _changes(self) -> Iterator[list[Any]]:
        yield ["submission", "name", "when", "from", "to", "why"]
        for row in self.rows:
            if row.moved:
                when, old, why = row.moved
                yield from (
                    [row.handin.name, s.name, when, old, row.totals[2], why] for s in row.students
                )

    def _canvas(self) -> Iterator[list[Any]]:
        yield ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", self.title]
        yield ["Points Possible", "", "", "", "", self.max_score]
        for row in self.rows:
            for name, sid, email in row.students if row.totals else []:
                # Without an export, the submission's own name is all that can identify a student.
                yield [
                    name or row.handin.name,
                    "",
                    sid,
                    email or ("" if sid else row.handin.name),
                    "",
                    row.totals[2],
                ]


def _write_csv(path: Path, rows: Iterable[list[Any]]) -> None:
    text = io.StringIO()
    csv.writer(text).writerows([_cell(value) for value in row] for row in rows)
    write_whole(path, text.getvalue().encode("utf-8-sig"))  # the mark makes Excel read UTF-8


def _cell(value: Any) -> Any:
    if not isinstance(value, str):
        return f"{value:.10g}" if value is not None else ""
    text = " ".join(printable(value).split())
    # Also after a semicolon, which is where some locales' spreadsheets split the line.
    return re.sub(r"(^|;)(?= ?[=+\-@])", r"\1'", text)
