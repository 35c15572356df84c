"""An upload on its way to a result: an attempt at each problem, and the outputs so far."""

from collections.abc import Mapping

from autograder.bundle.bundle import Bundle
from autograder.errors import UploadError
from autograder.grading.attempt import Attempt
from autograder.grading.judge import Judge
from autograder.grading.outputs import Outputs
from autograder.grading.result import ProblemResult, Result
from autograder.grading.verdicts import Verdict, verdict_on
from autograder.runtimes.seam import Program, Runtime
from autograder.upload.unpack import Upload


class Submission:
    """`outputs` and `verdicts` may come from earlier runs. Those that still hold are not redone."""

    def __init__(
        self,
        upload: Upload,
        bundle: Bundle,
        judges: Mapping[str, Judge],
        runtimes: Mapping[Runtime, list[str]],
        setup: str,
        outputs: Outputs,
    ) -> None:
        self._bundle, self._judges, self.outputs = bundle, judges, outputs
        self.verdicts: dict[str, Verdict] = {}
        self.kept: set[str] = set()  # problems whose verdicts are to stand, whatever has changed
        self.refusal = ""
        try:
            programs = _programs(upload, judges, runtimes)
        except UploadError as error:
            self.refusal = str(error)
            programs = dict.fromkeys(judges, self.refusal)
        self.attempts: dict[str, Attempt] = {}
        self._missing: dict[str, str] = {}  # the reason, for each problem without an attempt
        for name, program in programs.items():
            if isinstance(program, str):
                self._missing[name] = program
            else:
                calls, limits = judges[name].calls, bundle.course.limits
                self.attempts[name] = Attempt(program, calls, limits, setup, outputs)

    def to_run(self) -> list[Attempt]:
        return [attempt for name, attempt in self.attempts.items() if name not in self.kept]

    def output_keys(self) -> list[str]:
        """Of its outputs, less those of earlier versions of the code or the inputs."""
        keys = (key for attempt in self.attempts.values() for key in attempt.output_keys())
        return list(dict.fromkeys(keys))

    def result(self, pictures: bool = False) -> Result:
        assignment = self._bundle.assignment
        return Result(
            assignment.title,
            [self._problem_result(name, pictures) for name in self._judges],
            assignment.written,
            notes=list(self._bundle.course.notes),
            refusal=self.refusal,
        )

    def _problem_result(self, name: str, pictures: bool) -> ProblemResult:
        if name in self.kept:
            return self.verdicts[name].result
        judge, earlier = self._judges[name], self.verdicts.pop(name, None)
        if name in self._missing:
            return judge.unattempted(self._missing[name])
        verdict = verdict_on(self.attempts[name], judge, self._bundle, earlier, pictures)
        if not verdict.result.failure:
            self.verdicts[name] = verdict
        return verdict.result


def _programs(
    upload: Upload, judges: Mapping[str, Judge], runtimes: Mapping[Runtime, list[str]]
) -> dict[str, Program | str]:
    entries = upload()
    programs: dict[str, Program | str] = {}
    for runtime, problems in runtimes.items():
        functions = {
            name: list(dict.fromkeys(each.call.function for each in judges[name].calls))
            for name in problems
        }
        programs |= runtime.programs(entries, functions)
    return programs
