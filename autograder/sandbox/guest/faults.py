"""Turns an exception in student code into a Fault."""

import errno
import traceback

from autograder.sandbox.protocol import STUDENT_PREFIX, Fault, Kind, Place


class Refused(PermissionError):
    """Student code asked for something that graded code may not do.

    It is an OSError so that libraries which merely try (to run `uname`, say) carry on.
    """


class RefusedImport(ImportError):
    """Student code imported a module that this problem does not offer."""


def place_of(filename: str | None, line: int | None) -> Place | None:
    if filename and line and filename.startswith(STUDENT_PREFIX):
        return filename.removeprefix(STUDENT_PREFIX), line
    return None


def fault_of(error: BaseException) -> Fault:
    frames = traceback.walk_tb(error.__traceback__)
    places = [place_of(frame.f_code.co_filename, line) for frame, line in frames]
    place = next(filter(None, reversed(places)), None)
    if isinstance(error, SyntaxError) and (written := place_of(error.filename, error.lineno)):
        return Fault(Kind.SYNTAX, error.msg, written)
    if isinstance(error, SystemExit):
        return Fault(Kind.EXIT, "sys.exit()", place)
    if isinstance(error, NotImplementedError) and places[-1:] == [place]:
        return Fault(Kind.UNWRITTEN, "", place)
    text = _text(error)
    if isinstance(error, MemoryError):
        return Fault(Kind.MEMORY, text, place)
    if isinstance(error, OSError) and error.errno == errno.EFBIG:
        return Fault(Kind.OUTPUT, "", place)
    if isinstance(error, Refused | RefusedImport):
        return Fault(Kind.REFUSED, text, place)
    return Fault(Kind.EXCEPTION, f"{type(error).__name__}: {text}".rstrip(": "), place)


def _text(error: BaseException) -> str:
    try:
        return str(error)[:500]
    except Exception:
        return ""
