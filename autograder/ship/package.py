"""What Gradescope gets."""

import io
import stat
import zipfile

from autograder.course.config import SUITE, Course
from autograder.files import BUNDLED_COURSE, Files, files_under
from autograder.ship.contents import course_toml, engine_files

SCRIPTS = ("setup.sh", "run_autograder")
_COURSE_FOLDERS = ("checks", "drivers", "reference", "student_template")


def package_files(course: Course) -> Files:
    files = engine_files(course) | {name: (BUNDLED_COURSE / name).read_bytes() for name in SCRIPTS}
    if course.is_suite:
        limits = f"[limits]\ncpu_seconds = {course.limits.cpu_seconds}\n".encode()
        return files | files_under(course.root, f"{SUITE}/") | {f"{SUITE}.toml": limits}
    for folder in _COURSE_FOLDERS:
        files |= files_under(course.root / folder, f"{folder}/")
    data: Files = {}
    for problem in course.assignment.problems:
        found = course.data_files(problem).items()
        data |= {f"data/{name}": path.read_bytes() for name, path in found if path}
    return files | data | {"course.toml": course_toml(course, data="data" if data else None)}


def package_zip(course: Course) -> bytes:
    """With the cases built here, so that Gradescope has the very inputs that the handout has."""
    from autograder.course import case_store

    cases = {
        f"{case_store.SHIPPED}/{case_store.stored_name(course, name)}": case_store.load_cases(
            course, name
        ).dumps()
        for name in course.assignment.problems
    }
    return zipped(package_files(course) | cases)


def zipped(files: Files) -> bytes:
    """The same files give the same bytes."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in sorted(files.items()):
            member = zipfile.ZipInfo(name)
            member.external_attr = (stat.S_IFREG | (0o755 if name in SCRIPTS else 0o644)) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED, compresslevel=1)
    return content.getvalue()
