"""A submission's outputs and verdicts, as `batch` stores them. No failure of ours is among them."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from autograder import wire
from autograder.batch.stored import DAMAGE, VERSION, known_version
from autograder.files import with_checksum, without_checksum
from autograder.grading.result import ProblemResult
from autograder.grading.submission import Submission
from autograder.grading.verdicts import Verdict
from autograder.limits import MB
from autograder.sandbox.protocol import Output

_VALUES_KEPT = 32 * MB  # calls whose values do not fit are made again at a regrade


@dataclass(frozen=True)
class Record:
    outputs: dict[str, Output] = field(default_factory=dict)  # by the key of the job
    retried: list[str] = field(default_factory=list)  # jobs that have had their second try
    verdicts: dict[str, Verdict] = field(default_factory=dict)  # by problem

    @classmethod
    def of(cls, submission: Submission, retried: list[str]) -> "Record":
        outputs, room = {}, _VALUES_KEPT
        for key, output in submission.outputs.whole(submission.output_keys()):
            if len(output.value) <= room and not output.is_our_fault:
                outputs[key] = output
                room -= len(output.value)
        return cls(outputs, retried, submission.verdicts)

    def dumps(self) -> bytes:
        outputs = {key: [each.heading(), each.value] for key, each in self.outputs.items()}
        verdicts = {
            name: vars(verdict) | {"result": verdict.result.to_data()}
            for name, verdict in self.verdicts.items()
        }
        stored = {"outputs": outputs, "retried": self.retried, "verdicts": verdicts}
        return with_checksum(wire.dumps({"version": VERSION} | stored))

    @classmethod
    def loads(cls, data: bytes, upload: str = "") -> "Record":
        """Empty if it is absent or damaged. `upload` is the digest in the summary beside it."""
        with suppress(*DAMAGE):
            stored = wire.loads(data, trusted=True)
            if known_version(stored["version"]) == 1:
                return _from_format_1(stored, upload)
            without_checksum(data)
            outputs = {key: Output.of(*each) for key, each in stored["outputs"].items()}
            verdicts = {
                name: Verdict(**each | {"result": ProblemResult.from_data(each["result"])})
                for name, each in stored["verdicts"].items()
            }
            return cls(outputs, stored["retried"], verdicts)
        return cls()


def _from_format_1(stored: dict[str, Any], upload: str) -> Record:
    """Its keys match none of today's, so its calls are made again when a problem is regraded."""
    outputs = {
        key: Output.of(heading, wire.dumps(value))
        for key, (value, *heading) in stored["outcomes"].items()
    }
    verdicts, derived = {}, list(stored["derived"].values())
    for before, entry in zip([None, *derived], derived, strict=False):
        if isinstance(entry, dict):  # a result, which follows the list of its pictures
            for check in entry["checks"]:
                del check["grader_fault"]
            pictures = before if isinstance(before, list) else []
            result = ProblemResult.from_data(entry | {"pictures": pictures})
            verdicts[result.name] = Verdict(result, source=upload)
    return Record(outputs, stored["retried"], verdicts)
