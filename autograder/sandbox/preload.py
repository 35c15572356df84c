"""Loads numeric libraries before student code runs, so that no call pays for them."""

import importlib
import re
from collections.abc import Callable, Iterable
from contextlib import suppress

# Only these are ever imported outside the sandbox, whatever student code asks for.
LIBRARIES = (
    "scipy.sparse",
    "scipy.sparse.linalg",
    "scipy.linalg",
    "scipy.optimize",
    "scipy.special",
    "scipy.spatial.distance",
    "scipy.stats",
    "scipy.io",
    "piqp",
    "cvxopt",
    "cvxpy",
    "matplotlib.pyplot",
    "pandas",
    "tqdm",
)

_HEAVY = ("scipy.stats", "cvxpy", "matplotlib.pyplot", "pandas")
_MENTION = re.compile(
    r"^[ \t]*(?:from|import) [^#\n]*|(?:scipy|matplotlib)(?:\.\w+)+", re.MULTILINE
)


# What a warm interpreter loads, in stages. Interpreters that begin alike share that much memory.
Stages = tuple[tuple[str, ...], ...]


def stages_for(
    guest: str, course_code: Iterable[str], student_code: Iterable[str], extra: Iterable[str] = ()
) -> Stages:
    """They depend on this code alone, so no other submission can change what a call finds."""
    first = (guest, *_libraries_in(course_code))
    second = tuple(name for name in [*_libraries_in(student_code), *extra] if name not in first)
    return (first, second) if second else (first,)


def are_heavy(stages: Stages) -> bool:
    return any(name in _HEAVY for stage in stages for name in stage)


def preload(names: Iterable[str]) -> None:
    for name in names:
        with suppress(ImportError):  # the student's own import will say so
            importlib.import_module(name)
            if name in _FIRST_USE:
                _FIRST_USE[name]()


def _libraries_in(sources: Iterable[str]) -> list[str]:
    """The libraries that the code appears to use."""
    mentions = _MENTION.findall("\n".join(sources))
    words = set(re.findall(r"\w+", " ".join(mentions)))
    return [name for name in LIBRARIES if words.issuperset(name.split("."))]


def _use_numpy() -> None:
    import numpy as np

    np.unique(np.linalg.solve(np.eye(120) @ np.eye(120), np.ones(120)))
    np.median(np.random.default_rng(0).random(2))


def _use_cvxopt() -> None:
    from cvxopt import matrix, solvers

    one = matrix(1.0)
    solvers.qp(one, one, one, one, options={"show_progress": False})


def _use_cvxpy() -> None:
    import cvxpy as cp

    for solver in (None, "CLARABEL"):
        x = cp.Variable(2)
        cp.Problem(cp.Minimize(cp.sum_squares(x)), [x >= 1]).solve(solver=solver)


# First use loads further modules and reserves work buffers, which would count against the call.
_FIRST_USE: dict[str, Callable[[], None]] = {
    "numpy": _use_numpy,
    "cvxopt": _use_cvxopt,
    "cvxpy": _use_cvxpy,
}
