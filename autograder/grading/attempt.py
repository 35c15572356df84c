"""One submission's go at one problem: the calls to make, and how each ended."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from autograder.files import digest
from autograder.grading.outputs import Outputs
from autograder.kit import Call
from autograder.limits import Limits
from autograder.runtimes.seam import Program
from autograder.sandbox.protocol import Fault, Invocation, Kind, Output

_BRIEF_SHARE, _BRIEF_SECONDS = 0.1, 0.25  # of the CPU limit; but at least


class Wanted(NamedTuple):
    """A call that a problem needs."""

    call: Call
    concealed: bool


@dataclass(frozen=True)
class Job:
    """A call of one program, under one time limit."""

    key: str  # changes with anything that could change the output
    call: Call
    concealed: bool
    cpu_seconds: float

    @property
    def invocation(self) -> Invocation:
        call = self.call
        return Invocation(call.function, call.arguments, call.fields, self.cpu_seconds)


class Attempt:
    """An endless loop must not cost the full time limit on every input.

    So once a function has run out of time on its two smallest inputs, the others get a brief try.
    If it finishes any of those, it is only slow, and they all get their full time after all.
    """

    def __init__(
        self,
        program: Program,
        calls: Sequence[Wanted],
        limits: Limits,
        setup: str,
        outputs: Outputs,
    ) -> None:
        """`calls` are distinct and in order of running. `setup` names the machine's part."""
        self.program, self.limits, self.outputs = program, limits, outputs
        self._digest = digest(setup, program.digest)
        self._jobs = {each.call.digest: self._job(*each, limits.cpu_seconds) for each in calls}
        self._by_function: dict[str, list[Job]] = {}
        for job in self._jobs.values():
            self._by_function.setdefault(job.call.function, []).append(job)

    def jobs(self) -> list[Job]:
        """For each call, the job whose output counts as things stand."""
        return [self._counting(job) for job in self._jobs.values()]

    def pending(self, concealed: bool) -> list[Job]:
        def is_pending(job: Job) -> bool:
            output = self.outputs.heading(job.key)
            return not output or output.failed_by(Kind.UNFINISHED)

        return [job for job in self.jobs() if job.concealed == concealed and is_pending(job)]

    def output_keys(self) -> list[str]:
        """Of every output that bears on this attempt."""
        jobs = [*self._jobs.values()]
        jobs += [self._brief(job) for job in jobs if self._seems_endless(job)]
        return [job.key for job in jobs]

    def invocation(self, call: Call) -> Invocation:
        return self._jobs[call.digest].invocation

    def output(self, call: Call) -> Output:
        """Without its value."""
        job = self._counting(self._jobs[call.digest])
        output = self.outputs.heading(job.key) or Output(fault=Fault(Kind.UNFINISHED))
        if output.fault and job.cpu_seconds < self.limits.cpu_seconds and self._timed_out(job):
            return Output(fault=Fault(Kind.SKIPPED, place=output.fault.place))
        return output

    def value(self, call: Call) -> Any:
        return self.outputs.value(self._counting(self._jobs[call.digest]).key)

    def value_digest(self, call: Call) -> str:
        return self.outputs.value_digest(self._counting(self._jobs[call.digest]).key)

    def _counting(self, job: Job) -> Job:
        if not self._seems_endless(job):
            return job
        brief = self._brief(job)
        # What becomes of a visible call must tell nothing of the concealed ones.
        others = self._by_function[job.call.function][2:]
        peers = (self._brief(other) for other in others if job.concealed or not other.concealed)
        if self._finished(brief) or not any(map(self._finished, peers)):
            return brief
        return job

    def _seems_endless(self, job: Job) -> bool:
        smallest = self._by_function[job.call.function][:2]
        return job not in smallest and all(map(self._timed_out, smallest))

    def _timed_out(self, job: Job) -> bool:
        output = self.outputs.heading(job.key)
        fault = output and output.fault
        return bool(fault and fault.kind in (Kind.CPU, Kind.WALL) and not fault.importing)

    def _finished(self, job: Job) -> bool:
        output = self.outputs.heading(job.key)
        return bool(output and not output.failed_by(Kind.CPU, Kind.WALL, Kind.UNFINISHED))

    def _brief(self, job: Job) -> Job:
        seconds = min(max(job.cpu_seconds * _BRIEF_SHARE, _BRIEF_SECONDS), job.cpu_seconds)
        return self._job(job.call, job.concealed, seconds)

    def _job(self, call: Call, concealed: bool, cpu_seconds: float) -> Job:
        return Job(
            digest(self._digest, call.digest, str(cpu_seconds)), call, concealed, cpu_seconds
        )


def in_order(calls: Sequence[Wanted]) -> list[Wanted]:
    """Each distinct call once: the visible ones first, and among those the smallest."""
    distinct: dict[str, Wanted] = {}
    for wanted in sorted(calls, key=lambda each: (each.concealed, _size(each.call.args))):
        distinct.setdefault(wanted.call.digest, wanted)
    return list(distinct.values())


def _size(value: Any) -> float:
    """A guess at how much work an argument makes. A whole number is often a count."""
    if isinstance(value, dict):
        return _size(list(value.values()))
    if isinstance(value, list | tuple):
        return sum(map(_size, value))
    if isinstance(value, int):
        return abs(value)
    return len(value) if isinstance(value, str) else getattr(value, "size", 1)
