"""Reads a course's `audit/` folder: submissions whose grades are known."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder.bundle.bundle import Bundle
from autograder.errors import StaffError
from autograder.toml_file import read_toml

_TEXT = {"type": "string"}
_PAIR = {"type": "array", "items": _TEXT, "minItems": 2, "maxItems": 2}
_WRONG_SCHEMA = {
    "additionalProperties": {
        "type": "object",
        "required": ["change"],
        "additionalProperties": False,
        "properties": {
            "base": _TEXT,
            "change": {"type": "array", "items": _PAIR, "minItems": 1},
            "mistake": _TEXT,
            "keeps": {"type": "array", "items": _TEXT},
            "score": {"type": "number"},
        },
    }
}
_SCORES_SCHEMA = {"minProperties": 1, "additionalProperties": {"type": "number"}}


@dataclass(frozen=True)
class Labelled:
    """One problem of one submission, and how it should be graded."""

    problem: str
    name: str
    upload: Path | str  # a file, folder or zip; or the source code itself
    right: bool
    score: float | None = None
    mistake: str | None = None  # the only name that the report may give; "" for none
    keeps: tuple[str, ...] = ()  # checks that it must still pass


def labelled_submissions(bundle: Bundle, folder: Path) -> Iterator[Labelled]:
    for problem in bundle.assignment.problems:
        reference = bundle.reference(problem)
        yield Labelled(problem, "reference", reference, right=True)
        for verdict in ("right", "wrong"):
            for path in sorted((folder / problem / verdict).glob("*.py")):
                yield Labelled(problem, path.stem, path.read_text("utf-8-sig"), verdict == "right")
        if (path := folder / problem / "wrong.toml").exists():
            for name, entry in read_toml(path, _WRONG_SCHEMA).items():
                yield _changed(problem, name, entry, path, reference)
    yield from _disputed(bundle, folder / "disputed")


def _changed(
    problem: str, name: str, entry: dict[str, Any], path: Path, reference: str
) -> Labelled:
    source = reference
    if "base" in entry:
        if not (base := path.with_name("right") / f"{entry['base']}.py").is_file():
            raise StaffError(f"{path}: {name}.base: there is no {base}")
        source = base.read_text("utf-8-sig")
    for old, new in entry["change"]:
        if (count := source.count(old)) != 1:
            raise StaffError(
                f"{path}: {name}.change: {old!r} occurs {count} times in its base, not once"
            )
        source = source.replace(old, new)
    keeps = tuple(entry.get("keeps", ()))
    return Labelled(
        problem, name, source, False, entry.get("score"), entry.get("mistake", ""), keeps
    )


def _disputed(bundle: Bundle, folder: Path) -> Iterator[Labelled]:
    """Whole uploads, each beside a .toml of the same name with the score for each problem."""
    for upload in sorted(folder.glob("[!.]*")):
        if upload.suffix in (".toml", ".md"):
            continue
        label = upload.with_name(f"{upload.name if upload.is_dir() else upload.stem}.toml")
        if not label.exists():
            raise StaffError(
                f"{upload} has no expected score: write `problem = points` in {label.name}"
            )
        for problem, score in read_toml(label, _SCORES_SCHEMA).items():
            if problem not in bundle.course.problems:
                raise StaffError(f"{label}: there is no problem `{problem}`")
            if problem in bundle.assignment.problems:
                right = score == bundle.course.problems[problem].points
                yield Labelled(problem, f"disputed/{upload.name}", upload, right, score)
