"""The library calls that the commands are made of. docs/library.md is their reference."""

from autograder.audit.run import audit
from autograder.batch.whole_class import ClassResult, grade_class
from autograder.bundle.build import build
from autograder.bundle.bundle import Bundle
from autograder.errors import StaffError
from autograder.grading.grader import Grader, Handed
from autograder.grading.result import CheckResult, ProblemResult, Result
from autograder.report.gradescope import results_json
from autograder.report.html import report_html
from autograder.ship.handout import write_handout
from autograder.ship.new_course import new_course
from autograder.ship.package import write_package
from autograder.ship.reproduction import reproduce
from autograder.ship.stubs import write_stubs

__all__ = [
    "Bundle",
    "CheckResult",
    "ClassResult",
    "Grader",
    "ProblemResult",
    "Result",
    "StaffError",
    "audit",
    "build",
    "grade",
    "grade_class",
    "new_course",
    "report_html",
    "reproduce",
    "results_json",
    "write_handout",
    "write_package",
    "write_stubs",
]


def grade(
    bundle: Bundle, upload: Handed, *, isolate: bool = True, pictures: bool = False
) -> Result:
    """One upload. For many, a `Grader` is quicker, since it keeps its sandbox warm."""
    with Grader(bundle, isolate=isolate) as grader:
        return grader.grade(upload, pictures=pictures)
