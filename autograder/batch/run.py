"""Hands out the tasks that are still to do, and writes each result as it arrives."""

import pickle
import sys
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field, replace
from pathlib import Path

from autograder.batch.adjustments import Adjustment
from autograder.batch.changes import movement
from autograder.batch.executors import Executor
from autograder.batch.roster import Handin
from autograder.batch.stored import OUTPUTS, SUMMARY, Summary
from autograder.batch.task import Done, Task
from autograder.errors import StaffError
from autograder.files import digest, write_whole
from autograder.report.wording import printable
from autograder.upload.snapshot import Snapshot


@dataclass
class Run:
    roster: Sequence[Handin]
    adjustments: dict[str, Adjustment]
    output: Path
    course_digest: str
    whole_uploads: bool  # a suite's tests may read any file
    unchanged: int = 0
    graded: int = 0
    moved: list[str] = field(default_factory=list)
    failed: set[str] = field(default_factory=set)  # through a fault of the grader's

    def grade_all(self, executor: Executor) -> None:
        stalled = set(self._grade(self.roster, executor, alone=False))
        list(
            self._grade(
                [each for each in self.roster if each.name in stalled], executor, alone=True
            )
        )

    def _grade(self, handins: Iterable[Handin], executor: Executor, alone: bool) -> Iterator[str]:
        """Yields the names of those that need a second try. Few tasks are held at any time."""
        running: dict[Future[bytes], str] = {}

        def finish_down_to(count: int) -> Iterator[str]:
            while len(running) > count:
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    name = running.pop(future)
                    if not self._record(name, pickle.loads(future.result())):
                        yield name

        for handin in handins:
            if task := self._task(handin, alone):
                running[executor.submit(pickle.dumps(task))] = handin.name
                yield from finish_down_to(0 if alone else executor.width() + 1)
        yield from finish_down_to(0)

    def _task(self, handin: Handin, alone: bool) -> Task | None:
        upload = Snapshot.of(handin.upload, self.whole_uploads)
        adjustment = self.adjustments.get(handin.name, Adjustment())
        fingerprint = digest(
            self.course_digest, upload.digest, repr((handin.submitted, adjustment))
        )
        folder = self.output / handin.name
        last = Summary.read(folder)
        is_whole = all((folder / name).exists() for name in ("results.json", "report.html"))
        if last and last.fingerprint == fingerprint and is_whole and not last.grader_fault:
            self.unchanged += 1
            self._show_progress()
            return None
        outputs = (folder / OUTPUTS).read_bytes() if (folder / OUTPUTS).exists() else b""
        return Task(handin.name, fingerprint, upload, handin.submitted, adjustment, outputs, alone)

    def _record(self, name: str, done: Done | Exception) -> bool:
        if isinstance(done, StaffError):
            raise done
        if isinstance(done, Exception):
            print(printable(f"\nThe grader failed on {name}:\n{done}"), file=sys.stderr)
            self.failed.add(name)
            return True
        folder = self.output / name
        last = Summary.read(folder)
        if last:  # from here until the new summary is in place, the files are of two minds
            write_whole(folder / SUMMARY, replace(last, fingerprint="").dumps())
        for file, data in done.files.items():
            write_whole(folder / file, data)
        if not done.summary:
            return False
        moved = last and movement(last, done.summary)
        write_whole(
            folder / SUMMARY,
            replace(done.summary, moved=moved or (last.moved if last else [])).dumps(),
        )
        if moved:
            self.moved.append(f"{name}: {moved[1]:g} -> {done.summary.score:g} ({moved[2]})")
        self.graded += 1
        self._show_progress()
        return True

    def _show_progress(self) -> None:
        count, total = self.graded + self.unchanged, len(self.roster)
        if sys.stderr.isatty():
            print(f"\r{count}/{total}", end="\n" * (count == total), file=sys.stderr, flush=True)
        elif count == total or count % max(1, total // 10) == 0:
            print(f"{count}/{total}", file=sys.stderr, flush=True)
