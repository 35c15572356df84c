"""Hands out the tasks that are still to do, and writes each result as it arrives."""

import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from autograder.batch.adjustments import Adjustment
from autograder.batch.changes import movement
from autograder.batch.executors import Executor
from autograder.batch.roster import Handin
from autograder.batch.stored import RECORD, REPORTS, SUMMARY, Move, Summary
from autograder.batch.task import Done, Failure, Task
from autograder.bundle.bundle import Bundle
from autograder.errors import StaffError
from autograder.files import digest, write_whole
from autograder.grading.result import GRADER_FAILED
from autograder.runtimes.registry import runtimes_for
from autograder.upload.snapshot import Snapshot

_PATIENCE_SECONDS = 5  # between looks at whether a cluster still has workers


@dataclass
class Run:
    bundle: Bundle
    roster: Sequence[Handin]
    adjustments: dict[str, Adjustment]
    output: Path
    executor: Executor
    keep: frozenset[str]  # problems that are not to be regraded
    rerun: bool
    progress: Callable[[int, int], None]
    unchanged: int = 0
    graded: int = 0
    moved: dict[str, tuple[Move, float]] = field(default_factory=dict)  # with the new score
    failures: dict[str, Failure] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._runtimes = runtimes_for(self.bundle)
        self._running: dict[Future[bytes], str] = {}
        self._stalled: set[str] = set()
        self._at_start: dict[str, Summary | None] = {}  # what a score is said to have moved from

    def grade_all(self) -> None:
        """Those that stalled or failed get a second try at the end, with nothing else running."""
        self._grade(self.roster, alone=False)
        again = self._stalled | set(self.failures)
        self._grade([each for each in self.roster if each.name in again], alone=True)

    def stop_keeping(self, problems: Iterable[str]) -> None:
        """Goes over the class once more, to judge these too. No call is made a second time."""
        self.keep, self.rerun = self.keep.difference(problems), False
        self.unchanged = self.graded = 0
        self.moved.clear()
        self._stalled.clear()
        self.grade_all()

    def grades(self) -> Iterator[tuple[Handin, Summary | Failure | None]]:
        for each in self.roster:
            yield each, self.failures.get(each.name) or Summary.read(self.output / each.name)

    def _grade(self, handins: Iterable[Handin], alone: bool) -> None:
        """Few tasks are held at any time."""
        for handin in handins:
            try:
                task = self._task(handin, alone)
                if task:
                    self._running[self.executor.submit(pickle.dumps(task))] = handin.name
            except StaffError:
                raise
            except Exception as error:  # such as a file that we may not read
                self._record(handin.name, _failed(error))
            self._finish_down_to(0 if alone else self._most_running())
        self._finish_down_to(0)

    def _most_running(self) -> int:
        return self.executor.width() + 1 if self._running else 0

    def _finish_down_to(self, count: int) -> None:
        while len(self._running) > count:
            finished = wait(self._running, _PATIENCE_SECONDS, FIRST_COMPLETED).done
            if not finished:
                self.executor.width()  # which says so if there is no worker left
            for future in finished:
                self._record(self._running.pop(future), _answer(future))

    def _task(self, handin: Handin, alone: bool) -> Task | None:
        upload = Snapshot.of(
            handin.upload,
            lambda entries: [e for runtime in self._runtimes for e in runtime.code_among(entries)],
            lambda entries: [e for runtime in self._runtimes for e in runtime.data_among(entries)],
        )
        adjustment = self.adjustments.get(handin.name, Adjustment())
        circumstances = repr((handin.submitted, adjustment, sorted(self.keep)))
        fingerprint = digest(self.bundle.digest, upload.digest, upload.data_digest, circumstances)
        folder = self.output / handin.name
        last = Summary.read(folder)
        if last and last.fingerprint == fingerprint and self._still_holds(last, folder):
            self.unchanged += 1
            self._show_progress()
            return None
        return Task(
            upload,
            handin.submitted,
            adjustment,
            fingerprint,
            record=(folder / RECORD).read_bytes() if (folder / RECORD).exists() else b"",
            last_upload=last.upload if last else "",
            keep=self.keep,
            rerun=self.rerun and handin.name not in self._stalled,
            alone=alone,
        )

    def _still_holds(self, last: Summary, folder: Path) -> bool:
        if self.rerun or last.setup not in self.executor.setups:
            return False
        with suppress(FileNotFoundError):
            return last.reports == digest(*((folder / name).read_bytes() for name in REPORTS))
        return False

    def _record(self, name: str, done: Done) -> None:
        folder = self.output / name
        last = Summary.read(folder)
        first = self._at_start.setdefault(name, last)
        if last:  # from here until the new summary is in place, the files are of two minds
            write_whole(folder / SUMMARY, replace(last, fingerprint="").dumps())
        for file, data in done.files.items():
            write_whole(folder / file, data)
        self.failures.pop(name, None)
        if done.grade is None:
            self._stalled.add(name)
        elif isinstance(done.grade, Failure):
            self.failures[name] = done.grade
            for stale in set(REPORTS) - set(done.files):
                (folder / stale).unlink(missing_ok=True)
        else:
            move = first and movement(first, done.grade)
            if move:
                self.moved[name] = move, done.grade.score
            summary = replace(done.grade, moved=move or (first.moved if first else None))
            write_whole(folder / SUMMARY, summary.dumps())
            self.graded += 1
            self._show_progress()

    def _show_progress(self) -> None:
        self.progress(self.graded + self.unchanged, len(self.roster))


def _answer(future: Future[bytes]) -> Done:
    try:
        answer = pickle.loads(future.result())
    except (Exception, CancelledError) as error:  # a worker, or the way to it, is lost
        return _failed(error)
    if isinstance(answer, StaffError):
        raise answer
    assert isinstance(answer, Done)
    return answer


def _failed(error: BaseException) -> Done:
    return Done({}, Failure(f"{GRADER_FAILED}: {str(error) or type(error).__name__}"))
