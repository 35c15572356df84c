"""A library that the course asks for, and that this machine lacks, is the grader's fault."""

import re
import sys
from pathlib import Path

from autograder.bootstrap import LEFT_OUT
from autograder.bundle.bundle import Bundle
from autograder.installation import is_library
from autograder.sandbox.protocol import Fault, Kind, Output

_NOT_FOUND = re.compile(r"No module named \\?'(\w+)\\?'")
# To every course.
_PROMISED = ("cvxopt", "cvxpy", "matplotlib", "numpy", "pandas", "piqp", "scipy", "tqdm")
_MODULE_OF = {
    "scikit_learn": "sklearn",
    "scikit_image": "skimage",
    "pillow": "PIL",
    "pyyaml": "yaml",
}


def unless_a_library_is_missing(output: Output, bundle: Bundle) -> Output:
    if not output.fault:
        return output
    details = [fault.detail for fault in (output.fault, output.fault.cause) if fault]
    fault = missing_library(" ".join(details), bundle)
    return Output(fault=fault) if fault else output


def missing_library(message: str, bundle: Bundle) -> Fault | None:
    for name in _NOT_FOUND.findall(message):
        is_offered = name in _offered(bundle) and name not in bundle.course.refused_imports
        if is_offered and not is_library(name):
            return Fault(Kind.GRADER, f"the library {name} {_why_missing()}")
    return None


def _why_missing() -> str:
    if Path(sys.prefix, LEFT_OUT).exists():
        return "could not be installed on this machine, but it works when graded"
    return "is not installed; install it"


def _offered(bundle: Bundle) -> set[str]:
    listed = bundle.files.get("requirements.txt", b"").decode("utf-8-sig", "replace")
    # A line with a marker, after a semicolon, may not be meant for this machine.
    names = re.findall(r"(?m)^(\w[\w.-]*)[^;\n]*$", listed)
    plain = (name.lower().replace("-", "_") for name in names)
    return {*_PROMISED, *(_MODULE_OF.get(name, name) for name in plain)}
