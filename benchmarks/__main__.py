"""Measures us beside Otter-Grader and gradescope-utils. docs/speed.md has the method."""

import argparse
import contextlib
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from autograder.installation import LIBRARY_SETTINGS

os.environ.update(LIBRARY_SETTINGS)  # for the peers too, and before numpy loads

import psutil

from autograder.api import build
from autograder.files import BUNDLED_COURSE as ROOT
from autograder.grading.problem import load_problems
from autograder.installation import usable_cores
from benchmarks import bare, workloads
from benchmarks.peers import GradescopeUtils, Otter

CORE = ("adaboost", "svm", "nusvm")
REPEATS = 7


def ours(*arguments: object) -> list[str]:
    return [sys.executable, "-m", "autograder", *map(str, arguments)]


def run(*arguments: object) -> str:
    return subprocess.run(
        ours(*arguments), cwd=ROOT, check=True, capture_output=True, text=True
    ).stdout


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def medians(*contenders: Callable[[], object], repeats: int = REPEATS) -> list[float]:
    """Taken in turns, after one run of each that warms the disk cache."""
    rounds = [[seconds(each) for each in contenders] for _ in range(repeats + 1)][1:]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def row(work: str, own: float, other: str, theirs: float) -> str:
    return f"| {work} | {own:.3g} s | {other} | {theirs:.3g} s | {theirs / own:.2f}x |"


class Bench:
    def __init__(self, folder: Path, data: Path, otter: Path, size: int) -> None:
        self.folder, self.data, self.otter, self.size = folder, data, otter, size
        self.bundle = build(only=CORE, data=data)
        self.options = ("--only", ",".join(CORE), "--data", data)

    def peers(self, name: str, plots: bool = True) -> dict[str, GradescopeUtils | Otter]:
        problems, folder = load_problems(self.bundle), self.folder / name
        peers: dict[str, GradescopeUtils | Otter] = {
            "otter run": Otter(self.otter, folder / "otter", problems, plots),
            "gradescope-utils": GradescopeUtils.for_problems(folder / "utils", problems, plots),
        }
        for peer in peers.values():  # they really do all of the work
            assert peer.grade(ROOT / "reference") == 8 + 3 * plots
        return peers

    def each(self, grade: Callable[[Path], float], students: Sequence[Path]) -> float:
        with ThreadPoolExecutor(usable_cores()) as pool:
            return seconds(lambda: list(pool.map(grade, students)))

    def one(self) -> Iterator[str]:
        for plots in (True, False):
            peers = self.peers(f"one_{plots}", plots)
            output = ("--json", self.folder / "results.json") * plots
            own, *theirs = medians(
                partial(run, "grade", "reference", *self.options, *output),
                *(partial(peer.grade, ROOT / "reference") for peer in peers.values()),
            )
            for name, time_taken in zip(peers, theirs, strict=True):
                yield row(
                    f"One submission, {'with' if plots else 'without'} plots", own, name, time_taken
                )

    def whole_class(self) -> Iterator[str]:
        students = workloads.write_class(self.folder / "class", self.bundle, self.size)
        course = self.folder / "course"
        for part in ("checks", "drivers", "reference", "student_template"):
            shutil.copytree(ROOT / part, course / part)
        shutil.copy(ROOT / "course.toml", course)
        batch = partial(
            run,
            "batch",
            self.folder / "class",
            "-o",
            self.folder / "graded",
            "--course",
            course,
            *self.options,
        )
        work, first = f"A class of {self.size}", seconds(batch)
        rubric = course / "checks" / "svm.py"
        rubric.write_text(rubric.read_text().replace('in margins", 1e-2', 'in margins", 0.2'))
        started = time.perf_counter()
        assert f"Graded {self.size}" in batch()
        yield row(
            "A regrade after a change of tolerance",
            time.perf_counter() - started,
            "the first run",
            first,
        )
        yield row(
            work,
            first,
            "calls and plots alone",
            bare.seconds_alone(self.bundle, students, usable_cores()),
        )
        for name, peer in reversed(self.peers("class_peers").items()):
            yield row(work, first, name, self.each(peer.grade, students))

    def suite(self) -> Iterator[str]:
        folder = self.folder / "quick"
        students = workloads.write_quick_suite(folder, self.size)
        peer = GradescopeUtils(folder / "suite")
        assert peer.grade(students[0]) == 10
        own = seconds(
            partial(
                run, "batch", folder / "class", "-o", folder / "out", "--suite", folder / "suite"
            )
        )
        assert (folder / "out" / "grades.csv").read_text().count(",10,0,10,10,") == self.size
        yield row(
            f"A ten-test suite, {self.size} submissions",
            own,
            "gradescope-utils",
            self.each(peer.grade, students),
        )

    def watch(self) -> Iterator[str]:
        handout, solution = (
            self.folder / "handout",
            (ROOT / "reference" / "adaboost.py").read_text(),
        )
        run("handout", "--assignment", "hw2", "--data", self.data, "-o", handout)
        shutil.copytree(ROOT / "reference", handout, dirs_exist_ok=True)
        visible = load_problems(build(only="adaboost"), visible_only=True)
        otter = Otter(self.otter, self.folder / "otter_check", visible, plots=False)
        (otter.folder / "adaboost.py").write_text(solution)
        assert "failed" not in otter.run("check", "adaboost.py").lower()
        with subprocess.Popen(
            ours("check", handout, "--watch"), stdout=subprocess.PIPE, text=True, cwd=ROOT
        ) as watcher:

            def report() -> None:
                assert watcher.stdout
                next(line for line in watcher.stdout if line.startswith("Watching"))

            def save() -> None:
                (handout / "adaboost.py").write_text(f"{solution}\nSAVED = {time.time()}\n")
                report()

            report()
            own, theirs = medians(save, partial(otter.run, "check", "adaboost.py"))
            watcher.terminate()
        yield row("`check --watch`, from a save to the report", own, "otter check", theirs)

    def memory(self) -> Iterator[str]:
        for title, submission in (
            ("the reference", "reference"),
            ("the cvxpy example", "examples/wrong_bias"),
        ):
            peak = _peak_megabytes(
                "grade", submission, "--data", self.data, "--json", self.folder / "r.json"
            )
            yield f"| Peak memory of `grade --json`, {title} | {peak:.0f} MB | | | |"

    def commands(self) -> Iterator[str]:
        large = workloads.write_large_data(self.folder / "large", self.data)
        workloads.write_class(self.folder / "ten", self.bundle, 10)
        output = self.folder / "output"
        core = ("--only", ",".join(CORE))
        yield "\n| Command | Course data | Ten times that |\n|---|--:|--:|"
        yield f"| `--help` | {medians(partial(run, '--help'))[0]:.2f} s | |"
        for title, repeats, *arguments in (
            ("grade", 3, "grade", "reference", *core),
            (
                "grade --json --html",
                3,
                "grade",
                "reference",
                *core,
                "--json",
                output / "j",
                "--html",
                output / "h",
            ),
            ("grade, all problems", 3, "grade", "reference"),
            ("check", 3, "check", "reference", *core),
            ("handout, hw2", 1, "handout", "--assignment", "hw2", "-o", output),
            ("package, hw2", 1, "package", "--assignment", "hw2", "-o", output / "z"),
            ("batch, 10 submissions", 0, "batch", self.folder / "ten", *core, "-o", output),
            ("audit --quick, adaboost", 0, "audit", "--quick", "--only", "adaboost"),
        ):

            def fresh(data: Path, arguments: Sequence[object] = arguments) -> None:
                shutil.rmtree(output, ignore_errors=True)
                run(*arguments, "--data", data)

            contenders = [partial(fresh, data) for data in (self.data, large)]
            times = medians(*contenders, repeats=repeats) if repeats else map(seconds, contenders)
            yield f"| `{title}` | " + " | ".join(f"{each:.2f} s" for each in times) + " |"

    def scale(self) -> Iterator[str]:
        yield "\n| `batch --only nusvm` | Time | Peak memory |\n|---|--:|--:|"
        bundle = build(only="nusvm")
        for size in (self.size, 10 * self.size):
            workloads.write_class(folder := self.folder / f"class_{size}", bundle, size)
            started = time.perf_counter()
            peak = _peak_megabytes(
                "batch", folder, "-o", folder / "out", "--only", "nusvm", every=1
            )
            yield f"| {size} submissions | {time.perf_counter() - started:.0f} s | {peak:.0f} MB |"


def _peak_megabytes(*arguments: object, every: float = 0.005) -> float:
    """Of all processes together. A page that several share counts once."""
    peak = 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with psutil.Popen(ours(*arguments), cwd=ROOT, **quiet) as process:
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_full_info().pss for member in family))
            time.sleep(every)
    return peak / 2**20


def main() -> None:
    parts = ("one", "whole_class", "suite", "watch", "memory", "commands", "scale")
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the courses' own data files")
    parser.add_argument("--otter", type=Path, required=True, help="the `otter` program")
    parser.add_argument("--class-size", type=int, default=200)
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")  # from the submissions that have mistakes
    print("| Work | Ours | Beside | Theirs | Ratio |\n|---|--:|---|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(
            Path(folder), arguments.data.resolve(), arguments.otter.absolute(), arguments.class_size
        )
        for part in arguments.parts:
            for line in getattr(bench, part)():
                print(line, flush=True)


main()
