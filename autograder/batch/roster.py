"""Who handed in what, from a folder of submissions or from Gradescope's export."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timezone
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from autograder.errors import StaffError
from autograder.upload.unpack import Upload, is_clutter, unpack, unpack_members

METADATA = "submission_metadata.yml"
_NOT_SUBMISSIONS = (".csv", ".json", ".md", ".txt", ".xlsx", ".yml", ".toml", ".ini", ".db")
_KEPT_KEYS = ("  :submitters:", "  :created_at:")


class Student(NamedTuple):
    name: str = ""
    sid: str = ""
    email: str = ""


@dataclass(frozen=True)
class Handin:
    name: str  # of its folder in the output
    upload: Upload
    students: list[Student] = field(default_factory=list)
    submitted: datetime | None = None


def read_roster(source: Path, output: Path) -> list[Handin]:
    if not source.exists():
        raise StaffError(f"{source} does not exist")
    if source.is_dir():
        uploads, metadata = _from_folder(source, output.resolve())
    else:
        uploads, metadata = _from_zip(source)
    for item in set(metadata) - set(uploads):  # the export has no folder for an empty upload
        uploads[item] = list
    if not uploads:
        raise StaffError(f"{source} holds no submissions; each is a folder or a zip inside it")
    # Each name becomes a folder beside the tables, perhaps where letter case does not count.
    taken = {"grades.csv", "canvas.csv", "changes.csv", "adjustments.csv", "index.html"}
    roster = []
    for item in sorted(uploads):
        name = item[:-4] if item.lower().endswith(".zip") and item[:-4] not in uploads else item
        while name.lower() in taken:
            name += "_"
        taken.add(name.lower())
        roster.append(Handin(name, uploads[item], *metadata.get(item, ([], None))))
    return roster


Found = tuple[dict[str, Upload], dict[str, tuple[list[Student], datetime | None]]]


def _from_folder(folder: Path, output: Path) -> Found:
    if len(exports := list(folder.glob(f"*_export/{METADATA}"))) == 1:
        folder = exports[0].parent
    uploads: dict[str, Upload] = {
        path.name: partial(unpack, path)
        for path in folder.iterdir()
        if _is_submission(path.name, path.is_dir()) and path.resolve() != output
    }
    if not (folder / METADATA).exists():
        return uploads, {}
    with open(folder / METADATA, encoding="utf-8-sig", errors="replace") as lines:
        return uploads, dict(_metadata(lines))


def _from_zip(path: Path) -> Found:
    try:
        archive = zipfile.ZipFile(path)
    except zipfile.BadZipFile as error:
        raise StaffError(f"{path} is neither a folder nor a readable zip") from error
    members = {PurePosixPath(m.filename.replace("\\", "/")).parts: m for m in archive.infolist()}
    members = {parts: m for parts, m in members.items() if parts and not is_clutter(parts[0])}
    tops = {parts[0] for parts in members}
    wrapped = len(tops) == 1 and not any(len(p) == 2 and p[1].endswith(".py") for p in members)
    depth = int(wrapped)  # the export has one folder around everything
    groups: dict[str, dict[PurePosixPath, zipfile.ZipInfo]] = {}
    metadata = {}
    for parts, member in members.items():
        item, *inside = parts[depth:] or [""]
        if item == METADATA:
            with io.TextIOWrapper(archive.open(member), "utf-8-sig", "replace") as lines:
                metadata = dict(_metadata(lines))
        elif item not in ("", "/") and _is_submission(item, bool(inside) or member.is_dir()):
            groups.setdefault(item, {})[PurePosixPath(*inside or [item])] = member
    return {item: partial(unpack_members, archive, own) for item, own in groups.items()}, metadata


def _is_submission(name: str, is_folder: bool) -> bool:
    return not is_clutter(name) and (is_folder or not name.lower().endswith(_NOT_SUBMISSIONS))


def _metadata(lines: Iterable[str]) -> Iterator[tuple[str, tuple[list[Student], datetime | None]]]:
    import yaml

    for text in _entries(lines):
        try:
            [(name, entry)] = yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)).items()
            students = [_student(each) for each in entry.get(":submitters") or ()]
            yield str(name), (students, _in_utc(entry.get(":created_at")))
        except (yaml.YAMLError, AttributeError, ValueError) as error:
            raise StaffError(f"{METADATA}: cannot read {text.splitlines()[0]} {error}") from error


def _entries(lines: Iterable[str]) -> Iterator[str]:
    """The YAML of one submission at a time, without its old results, which can be very large."""
    kept: list[str] = []
    keeping = False
    for line in lines:
        if line[0].isalnum() or line[0] in "'\"":
            yield from ["".join(kept)] if kept else []
            kept, keeping = [line], False
        elif line.startswith("  :"):
            keeping = line.startswith(_KEPT_KEYS)
        if keeping and line.startswith(" "):  # this also drops any stray "..."
            kept.append(line)
    yield from ["".join(kept)] if kept else []


def _student(entry: dict[str, Any]) -> Student:
    return Student(*(str(entry.get(f":{key}") or "") for key in Student._fields))


def _in_utc(time: Any) -> datetime | None:
    return time and time.replace(tzinfo=time.tzinfo or timezone.utc)
