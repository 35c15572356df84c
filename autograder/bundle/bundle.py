"""One assignment, built: all that a score depends on, apart from the submission."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from autograder.course.choices import Choices
from autograder.course.settings import Assignment, Course
from autograder.errors import StaffError
from autograder.files import digest, digest_of_files


@dataclass(frozen=True, eq=False, repr=False)
class Bundle:
    """It is plain data, so it can be sent to another process. It never looks at the disk again."""

    course: Course
    assignment: Assignment  # the chosen one, cut down to the chosen problems
    files: Mapping[str, bytes]  # the course's own, by relative path
    data: Mapping[str, bytes]  # the data files that were found, by name
    cases: Mapping[str, bytes]  # in wire format, by problem
    installation: str  # the digest of the engine and the libraries that built it
    choices: Choices
    root: Path  # where the files were read
    data_folder: Path | None

    def __repr__(self) -> str:
        return f"<Bundle {self.assignment.name} {self.digest}>"

    @cached_property
    def digest(self) -> str:
        problems = map(self.problem_digest, self.assignment.problems)
        return digest(repr(self.assignment), *problems)

    @property
    def points(self) -> float:
        return round(sum(self.course.problems[name].points for name in self.assignment.problems), 4)

    @property
    def private_paths(self) -> list[Path]:
        """What student code must not read."""
        return [path for path in (self.root, self.data_folder) if path]

    def cut_down_to(self, problem: str) -> "Bundle":
        assignment = replace(self.assignment, problems=[problem], written=[])
        return replace(self, assignment=assignment, choices=replace(self.choices, only=(problem,)))

    def problem_digest(self, name: str) -> str:
        """Of the part of the bundle that one problem's verdict depends on."""
        return digest(name, self._shared_digest, self.cases_digest(name))

    def cases_digest(self, name: str) -> str:
        return self._cases_digests.get(name, "")

    def text(self, path: str) -> str:
        if path not in self.files:
            raise StaffError(f"{self.root / path} is missing")
        return self.files[path].decode("utf-8-sig", errors="replace").replace("\r\n", "\n")

    def reference(self, problem: str) -> str:
        return self.text(f"reference/{problem}.py")

    def stub(self, problem: str) -> str:
        path = f"student_template/{problem}.py"
        return self.text(path) if path in self.files else ""

    @cached_property
    def _shared_digest(self) -> str:
        settings = repr((self.course, bool(self.data_folder)))
        return digest(self.installation, digest_of_files(self.files), settings)

    @cached_property
    def _cases_digests(self) -> dict[str, str]:
        return {name: digest(cases) for name, cases in self.cases.items()}
