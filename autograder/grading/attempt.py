"""One submission's go at one problem: the calls to make, and how each ended."""

from dataclasses import dataclass
from functools import cached_property

from autograder.course.problem import Problem
from autograder.files import digest
from autograder.kit import Call, Case
from autograder.sandbox.preload import libraries_in
from autograder.sandbox.protocol import Fault, Invocation, Kind, Outcome, Request
from autograder.upload.submission import Program

Outcomes = dict[str, Outcome]  # by Job.key
_TIMEOUTS = (Kind.CPU, Kind.WALL)
_NEVER_RAN = Outcome(fault=Fault(Kind.DEADLINE))


@dataclass(frozen=True)
class Job:
    key: str  # changes with anything that could change the outcome
    call: Call
    concealed: bool


class Attempt:
    def __init__(self, problem: Problem, program: Program) -> None:
        self.problem, self.program = problem, program
        course = problem.course
        settings = repr((course.limits, course.refused_imports))
        self._digest = digest(program.digest, settings, *problem.provided_sources.values())

    def job(self, case: Case, label: str) -> Job:
        call = case.calls[label]
        return Job(digest(self._digest, call.digest), call, case.concealed)

    @cached_property
    def jobs(self) -> list[Job]:
        """Each distinct call once: the visible ones first, and among those the smallest."""
        jobs = (self.job(case, label) for case in self.problem.cases for label in case.calls)
        distinct: dict[str, Job] = {}
        for job in sorted(jobs, key=lambda job: (job.concealed, len(job.call.arguments))):
            distinct.setdefault(job.key, job)
        return list(distinct.values())

    @cached_property
    def _scouts(self) -> dict[str, list[str]]:
        """The keys of the two smallest calls of each function."""
        functions = self.problem.functions
        return {f: [job.key for job in self.jobs if job.call.function == f][:2] for f in functions}

    def foregone(self, job: Job, outcomes: Outcomes) -> Outcome | None:
        """The outcome of a call that is not worth making, since an endless loop would only repeat.

        It overrides any real one, so that a score does not depend on which call ended first.
        """
        first = outcomes.get(self.jobs[0].key)
        if first and first.fault and first.fault.importing and not self.jobs[0].concealed:
            return first
        scouts = self._scouts[job.call.function]
        scouted = [] if job.key in scouts else [outcomes.get(key) for key in scouts]
        faults = [each.fault for each in scouted if each and each.fault]
        if len(faults) == 2 and all(fault.kind in _TIMEOUTS for fault in faults):
            return Outcome(fault=Fault(Kind.SKIPPED, place=faults[0].place))
        return None

    def outcome(self, job: Job, outcomes: Outcomes) -> Outcome:
        return self.foregone(job, outcomes) or outcomes.get(job.key) or _NEVER_RAN

    def pending(self, jobs: list[Job], outcomes: Outcomes) -> list[Job]:
        faults = ((job, self.outcome(job, outcomes).fault) for job in jobs)
        return [job for job, fault in faults if fault and fault.kind is Kind.DEADLINE]

    @cached_property
    def libraries(self) -> list[str]:
        own = (file.text for file in self.program.files.values())
        return libraries_in(own, self.problem.provided_sources.values())

    def request(self, jobs: list[Job]) -> Request:
        return Request(
            module=self.problem.name,
            sources={path: file.cells for path, file in self.program.files.items()},
            provided=self.problem.provided,
            refused=self.problem.course.refused_imports,
            limits=self.problem.course.limits,
            calls=[Invocation(j.call.function, j.call.arguments, j.call.fields) for j in jobs],
        )
