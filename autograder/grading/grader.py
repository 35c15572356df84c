"""What `grade`, `batch` and `package` work with: a course's problems, or an existing suite."""

from autograder.course.config import Course
from autograder.course.problem import load_problems
from autograder.grading.attempt import Outcomes
from autograder.grading.pipeline import Grading
from autograder.grading.result import total
from autograder.suite.folder import Suite
from autograder.suite.grading import SuiteGrading
from autograder.upload.unpack import Upload


class Grader:
    def __init__(self, course: Course) -> None:
        self.course = course
        self._suite = Suite(course.root) if course.is_suite else None
        self.problems = load_problems(course)
        own = [problem.points for problem in self.problems]
        self.points = total(list(self._suite.points.values()) if self._suite else own)

    def grading(self, upload: Upload, outcomes: Outcomes) -> Grading | SuiteGrading:
        """`outcomes` may hold calls made earlier, which are then not made again."""
        if self._suite:
            return SuiteGrading(upload, self.course, self._suite, outcomes)
        return Grading(upload, self.course, self.problems, outcomes)
