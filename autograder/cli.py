"""The command line. It imports a command only once it is chosen, so that it starts quickly."""

import argparse
import gc
import importlib
import io
import os
import sys
from pathlib import Path
from typing import Any

from autograder.errors import StaffError


def main() -> None:
    arguments = _parser().parse_args()
    from autograder.installation import LIBRARY_SETTINGS

    settings = dict(LIBRARY_SETTINGS)
    if getattr(arguments, "report", None):
        del settings["MPLBACKEND"]  # its plots are for the student's screen
    os.environ.update(settings)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Importing numeric libraries makes many objects and no garbage, so collect it rarely.
    gc.set_threshold(50_000)
    try:
        status = importlib.import_module(f"autograder.commands.{arguments.command}").run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os._exit(0)
    except (StaffError, OSError) as error:
        print(f"autograder: {error}", file=sys.stderr)
        status = 2
    except KeyboardInterrupt:
        status = 130
    gc.freeze()  # spares the collection at exit
    sys.exit(status)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("autograder", description="Grades numerical homework.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, *shared: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        for option in shared:
            added.add_argument(option, **_SHARED[option])
        return added

    grade = command("grade", "Grade one submission.", *_RUNNING, "--suite")
    grade.add_argument("submission", type=Path, help="a folder, a zip or a single file")
    grade.add_argument("--json", type=Path, metavar="FILE", help="write Gradescope's results.json")
    grade.add_argument("--html", type=Path, metavar="FILE", help="write the report as a web page")
    grade.add_argument(
        "--metadata", type=Path, metavar="FILE", help="Gradescope's submission_metadata.json"
    )

    check = command("check", "Run the visible checks on your own work.", *_RUNNING)
    check.add_argument("folder", type=Path, nargs="?", default=Path(), help="default: this one")
    check.add_argument("--watch", action="store_true", help="check again on every save")
    check.add_argument(
        "--zip", nargs="?", const="", metavar="FILE", help="also write a zip to upload"
    )
    check.add_argument("--debug", metavar="CHECK", help="repeat a failed check in the debugger")
    check.add_argument("--report", metavar="PROBLEM", help="print and plot what it asks to report")

    handout = command("handout", "Build what students get.", *_COURSE, "--time-limit")
    handout.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER")

    package = command(
        "package", "Build the zip for Gradescope.", *_COURSE, "--time-limit", "--suite"
    )
    package.add_argument(
        "-o", "--output", type=Path, default=Path("autograder.zip"), metavar="FILE"
    )

    batch = command("batch", "Grade a whole class.", *_RUNNING, "--suite")
    batch.add_argument("submissions", type=Path, help="a folder of them, or Gradescope's export")
    batch.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER")
    batch.add_argument("--jobs", type=_count, metavar="N", help="default: one for each core")
    batch.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    batch.add_argument(
        "--adjustments", type=Path, metavar="FILE", help="default: the output's adjustments.csv"
    )
    batch.add_argument("--rerun", action="store_true", help="make every call again")
    batch.add_argument("--canvas", action="store_true", help="also write canvas.csv, for Canvas")

    reproduce = command("reproduce", "Export a failing call, to repeat it.", *_RUNNING)
    reproduce.add_argument("submission", type=Path, help="a folder, a zip or a single file")
    reproduce.add_argument(
        "--check", metavar="ID", help="such as svm.dual_beta0; default: the first to fail"
    )
    reproduce.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER")

    audit = command("audit", "Test the grader on labelled submissions and mutants.", *_RUNNING)
    audit.add_argument("--submissions", type=Path, metavar="FOLDER", help="in place of audit/")
    audit.add_argument("--seeds", type=_count, default=1, metavar="N", help="try N sets of inputs")
    audit.add_argument("--quick", action="store_true", help="leave out the mutants")

    new = command("new", "Start a course of your own.")
    new.add_argument("folder", type=Path)
    new.add_argument(
        "--from",
        dest="original",
        default="starter",
        metavar="COURSE",
        help="copy `bundled`, or a course's folder, with fresh seeds",
    )

    command("stubs", "Write student_template's stubs from the reference.", "--course", "--only")

    inside = command("gradescope", "Run by the zip's scripts, on Gradescope.", "--no-isolation")
    inside.add_argument("--build", action="store_true", help="warm up, and test the reference")
    return parser


def _names(text: str) -> tuple[str, ...]:
    return tuple(text.replace(",", " ").split())


def _count(text: str) -> int:
    if (count := int(text)) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return count


def _seconds(text: str) -> float:
    if not 0 < (seconds := float(text)) <= 86400:
        raise argparse.ArgumentTypeError("must be above 0, and at most 86400")
    return seconds


_COURSE = ("--course", "--assignment", "--only", "--data")
_RUNNING = (*_COURSE, "--time-limit", "--no-isolation")
_SHARED: dict[str, dict[str, Any]] = {
    "--course": {"type": Path, "metavar": "FOLDER", "help": "a course other than the bundled one"},
    "--assignment": {"metavar": "NAME", "help": "one of the course's assignments"},
    "--only": {"type": _names, "metavar": "A,B", "help": "just these problems"},
    "--data": {"type": Path, "metavar": "FOLDER", "help": "the course's own data files"},
    "--suite": {"type": Path, "metavar": "FOLDER", "help": "grade with a gradescope-utils suite"},
    "--time-limit": {"type": _seconds, "metavar": "SECONDS", "help": "CPU time for one call"},
    "--no-isolation": {"action": "store_true", "help": "let student code run with your rights"},
}
