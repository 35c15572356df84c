"""The one way from an upload to a result, which every command takes."""

import math
from collections.abc import Callable, Sequence

from autograder.course.config import Course
from autograder.course.problem import Problem
from autograder.errors import UploadError
from autograder.grading.attempt import Attempt, Outcomes
from autograder.grading.judge import judge, unattempted
from autograder.grading.result import ProblemResult, Result
from autograder.grading.schedule import in_turn, side_by_side
from autograder.sandbox.host import Sandbox
from autograder.upload.submission import Submission
from autograder.upload.unpack import Upload

Assess = Callable[[Attempt, Outcomes], ProblemResult]


class Grading:
    """The grading of one upload. `outcomes` may hold calls made earlier; they are not repeated."""

    def __init__(
        self,
        upload: Upload,
        course: Course,
        problems: Sequence[Problem],
        outcomes: Outcomes,
    ) -> None:
        self.course, self.problems = course, problems
        self.outcomes = outcomes
        self.attempts: dict[str, Attempt] = {}
        self.refusal = ""
        self._unattempted: dict[str, str] = {}  # the reason, for each problem without an attempt
        try:
            submission = Submission(upload, course)
        except UploadError as error:
            self.refusal = str(error)
            return
        for problem in problems:
            try:
                program = submission.program(problem.name, problem.functions, problem.stub)
                self.attempts[problem.name] = Attempt(problem, program)
            except UploadError as error:
                self._unattempted[problem.name] = str(error)

    def is_finished(self) -> bool:
        return not any(each.pending(each.jobs, self.outcomes) for each in self.attempts.values())

    def run(self, sandbox: Sandbox, parallel: bool = True, deadline: float = math.inf) -> None:
        """Make the calls that are still needed, by `deadline` (of time.monotonic)."""
        attempts = list(self.attempts.values())
        if parallel:
            side_by_side(attempts, sandbox, self.outcomes)
        else:
            in_turn(attempts, sandbox, self.outcomes, deadline)

    def current_outcomes(self) -> Outcomes:
        """Without those that belong to earlier versions of the code or the inputs."""
        keys = (job.key for attempt in self.attempts.values() for job in attempt.jobs)
        return {key: self.outcomes[key] for key in keys if key in self.outcomes}

    def result(self, assess: Assess = judge) -> Result:
        def assessed(problem: Problem) -> ProblemResult:
            if attempt := self.attempts.get(problem.name):
                return assess(attempt, self.outcomes)
            return unattempted(problem, self.refusal or self._unattempted[problem.name])

        assignment = self.course.assignment
        problems = [assessed(problem) for problem in self.problems]
        return Result(assignment.title, problems, assignment.written, refusal=self.refusal)
