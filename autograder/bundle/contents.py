"""Which files of a course's folder, and of its data folder, go into a bundle."""

import re
from collections.abc import Iterable
from pathlib import Path

from autograder.course.settings import Course
from autograder.errors import StaffError
from autograder.files import ENGINE, Files, files_under

CODE_FOLDERS = ("checks", "drivers", "reference", "student_template")
_SETTINGS = ("course.toml", "requirements.txt")
_FIRST_PART_OF_PATH = re.compile(rb"[\"'](?:\.\.?/)*([\w-][\w .-]*)[\"'/]")


def course_files(root: Path) -> Files:
    """The settings, the code folders whole, and whatever else there the checks mention by name.

    The rest of the folder is left out, since reports, handouts and uploads get written there. The
    course's code sees only the bundle, so it cannot come to depend on a file that is left out.
    """
    files = _read(root, [*_SETTINGS, *CODE_FOLDERS])
    checks = (data for path, data in files.items() if re.fullmatch(r"checks/.*\.py", path))
    mentioned = {name.decode() for code in checks for name in _FIRST_PART_OF_PATH.findall(code)}
    others = {path.name for path in root.iterdir() if path != ENGINE} - set(CODE_FOLDERS)
    return files | _read(root, sorted(mentioned & others))


def data_files(course: Course, problems: Iterable[str], folder: Path | None) -> Files:
    """Those of the problems' files that the folder has, in any letter case."""
    if not folder:
        return {}
    if not folder.is_dir():
        raise StaffError(f"the data folder {folder} does not exist")
    found = {path.name.lower(): path for path in folder.iterdir()}
    known = dict.fromkeys(name for each in course.problems.values() for name in each.data)
    if not any(name.lower() in found for name in known):
        raise StaffError(f"the data folder {folder} holds none of {', '.join(known)}")
    wanted = {name for problem in problems for name in course.problems[problem].data}
    return {name: found[name.lower()].read_bytes() for name in wanted if name.lower() in found}


def _read(root: Path, names: Iterable[str]) -> Files:
    files: Files = {}
    for name in names:
        if (root / name).is_file():
            files[name] = (root / name).read_bytes()
        else:
            files |= files_under(root / name, f"{name}/")
    return files
