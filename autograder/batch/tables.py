"""The class's spreadsheets and its page, made from each submission's summary."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder.batch.roster import Handin, Student
from autograder.batch.stored import Move, Summary
from autograder.batch.task import Failure
from autograder.files import write_whole
from autograder.report.html import render
from autograder.report.wording import printable

BINS = 10


@dataclass(frozen=True)
class Row:
    """What the tables need of one submission. Where the grader failed, a number is None."""

    handin: Handin
    problems: Mapping[str, float | None]
    note: str
    max_score: float
    score: float | None = None
    raw_score: float | None = None
    penalty: float | None = None
    moved: Move | None = None

    @property
    def students(self) -> list[Student]:
        return self.handin.students or [Student()]


class Tables:
    def __init__(
        self,
        title: str,
        problems: list[str],
        points: float,
        grades: Iterable[tuple[Handin, Summary | Failure | None]],
    ) -> None:
        self.title, self.problems = title, problems
        self.rows: list[Row] = []
        self.titles: dict[str, str] = {}  # of the checks, by id
        self.tried: Counter[str] = Counter()
        self.passes: Counter[str] = Counter()
        self.mistakes: dict[str, tuple[str, list[Row]]] = {}  # the advice, and who needs it
        for handin, grade in grades:
            if isinstance(grade, Summary):
                self._add(handin, grade)
            else:
                failure = grade or Failure("Its stored grade was damaged during this run")
                note = f"No score. {failure.reason.rstrip('.')}. Run `batch` again."
                self.rows.append(Row(handin, failure.problems, note, points, failure.override))
        self.scores = sorted(row.score for row in self.rows if row.score is not None)
        self.max_score = max(row.max_score for row in self.rows)

    def _add(self, handin: Handin, summary: Summary) -> None:
        row = Row(
            handin,
            summary.problems,
            note=" ".join(summary.notes),
            max_score=summary.max_score,
            score=summary.score,
            raw_score=summary.raw_score,
            penalty=summary.penalty,
            moved=summary.moved,
        )
        self.rows.append(row)
        for line in summary.checks:
            self.titles.setdefault(line.id, line.title)
            self.tried[line.id] += 1
            self.passes[line.id] += line.passed
        for name, advice in summary.mistakes.items():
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
            scores = [row.problems.get(name) for name in self.problems]
            scores += [row.raw_score, row.penalty, row.score, row.max_score]
            for student in row.students:
                yield [row.handin.name, *student, time, *scores, row.note]

    def _changes(self) -> Iterator[list[Any]]:
        yield ["submission", "name", "when", "from", "to", "why"]
        for row in self.rows:
            if row.moved:
                when, old_score, why = row.moved
                for student in row.students:
                    yield [row.handin.name, student.name, when, old_score, row.score, why]

    def _canvas(self) -> Iterator[list[Any]]:
        yield ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", self.title]
        yield ["Points Possible", "", "", "", "", self.max_score]
        for row in self.rows:
            for name, sid, email in row.students:
                # Without an export, the submission's own name is all that can identify a student.
                yield [
                    name or row.handin.name,
                    "",
                    sid,
                    email or ("" if sid else row.handin.name),
                    "",
                    row.score,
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
