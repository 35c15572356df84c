"""Errors that are told to the user in a sentence, without a traceback."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class StaffError(Exception):
    """A wrong command, or a fault in the course's own files. Never the student's doing."""


class UploadError(Exception):
    """What the student handed in cannot be graded. The message names the cause and the fix."""


def describe_course_fault(error: BaseException, root: Path) -> str:
    """An exception, placed at the last line of the course's own code that it passed through."""
    engine = Path(__file__).parent
    places = [(Path(f.filename), f.lineno) for f in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError) and error.filename:
        places.append((Path(error.filename), error.lineno))
    own = [
        f"{path.relative_to(root).as_posix()}, line {line}: "
        for path, line in places
        if path.is_relative_to(root)
        and "site-packages" not in path.relative_to(root).parts
        and (root.is_relative_to(engine) or not path.is_relative_to(engine))
    ]
    return f"{own[-1] if own else ''}{type(error).__name__}: {error}"


@contextmanager
def course_code(root: Path) -> Iterator[None]:
    """Turn whatever the course's code raises into a message with its file and line."""
    try:
        yield
    except StaffError:
        raise
    except Exception as error:
        raise StaffError(describe_course_fault(error, root)) from error
