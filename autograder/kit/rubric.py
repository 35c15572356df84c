"""Checks: short functions that read a case's answers, and raise Failure if they are wrong."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np

from autograder.kit.cases import Case

F = TypeVar("F", bound=Callable[..., Any])
When = Callable[[Case], bool]
Inputs = Literal["both", "visible", "concealed"]

_FLOAT_DIGITS = 17  # enough to tell any two floats apart


def mistake_id(key: str) -> str:
    """Several forms of one mistake have the keys "id/form"."""
    return key.partition("/")[0]


class Failure(Exception):
    """Says what was measured and what was expected.

    `like` holds the ids of the known mistakes that would give this output; one is named if it
    explains most of the check's failures. A key "id/form" stands for its id. `credit` is the share
    of the points that is kept.
    """

    def __init__(self, message: str, like: str | Iterable[str] = (), credit: float = 0) -> None:
        super().__init__(message)
        if not 0 <= credit < 1:
            raise ValueError(f"credit must be at least 0 and under 1, not {credit}")
        keys = [like] if isinstance(like, str) else like
        self.like = [mistake_id(key) for key in keys]
        self.credit = credit


class Mismatch(Failure):
    """The common failure: "Your `name` is `yours`; expected `expected`."

    The values are numbers, strings or short sequences of them. Numbers get `digits` digits after
    the point and its leading zeros, or more if the two would look the same.
    """

    def __init__(
        self,
        name: str,
        yours: Any,
        expected: Any,
        like: str | Iterable[str] = (),
        credit: float = 0,
        *,
        digits: int = 4,
    ) -> None:
        for more in range(digits, _FLOAT_DIGITS + 1):
            if _shown(yours, more) != _shown(expected, more):
                digits = more
                break
        message = f"Your {name} is {_shown(yours, digits)}; expected {_shown(expected, digits)}."
        super().__init__(message, like, credit)


def _shown(value: Any, digits: int) -> str:
    if isinstance(value, str | bool | np.bool_ | None):
        return str(value)
    if np.iterable(value):
        return f"({', '.join(_shown(entry, digits) for entry in value)})"
    if 1 <= abs(value) < 1e9:
        return np.format_float_positional(float(value), digits, trim="-")
    return f"{float(value) + 0:.{digits}g}"  # adding 0 turns -0 into 0


class Mistake(NamedTuple):
    advice: str
    symptom: str | None = None  # a regular expression for "function: ErrorType: its message"


class Figure(NamedTuple):
    """A number that the handout asks for, shown beside the expected one. It carries no points."""

    label: str
    yours: str
    expected: str


@dataclass(frozen=True)
class Reader:
    """A function that runs on each case that has the calls which its parameters name."""

    function: Callable[..., Any]
    when: When | None

    @cached_property
    def labels(self) -> list[str]:
        names = list(inspect.signature(self.function).parameters)
        if "case" not in names:
            raise TypeError(f"{self.function.__name__} needs a parameter named `case`")
        return names[names.index("case") + 1 :]

    @cached_property
    def title(self) -> str:
        return (inspect.getdoc(self.function) or self.function.__name__).split("\n")[0].rstrip(".")

    def applies_to(self, case: Case) -> bool:
        return set(self.labels) <= set(case.calls) and (self.when is None or self.when(case))


@dataclass(frozen=True)
class Check(Reader):
    points: float
    inputs: Inputs

    @cached_property
    def hint(self) -> str:
        return " ".join((inspect.getdoc(self.function) or "").partition("\n")[2].split())


class Rubric:
    """The checks of one problem. `concealed_share` of each check's points go to concealed cases."""

    def __init__(
        self,
        title: str,
        mistakes: dict[str, str | Mistake] | None = None,
        concealed_share: float = 0.4,
    ) -> None:
        self.title, self.concealed_share = title, concealed_share
        self.mistakes = {
            name: Mistake(mistake) if isinstance(mistake, str) else mistake
            for name, mistake in (mistakes or {}).items()
        }
        self.checks: list[Check] = []
        self.figure_makers: list[Reader] = []

    def check(
        self, points: float, *, when: When | None = None, inputs: Inputs = "both"
    ) -> Callable[[F], F]:
        """Add `function(case, <label>, ...)`, which gets an Answer for each label.

        The docstring's first line is its title, and the rest says what to look at on failure.
        """
        if not isinstance(points, int | float) or points < 0:
            raise TypeError("write @rubric.check(points=N), with N at least 0")
        if inputs not in ("both", "visible", "concealed"):
            raise ValueError("inputs must be 'both', 'visible' or 'concealed'")
        return _appender(self.checks, lambda function: Check(function, when, points, inputs))

    def figures(self, when: When | None = None) -> Callable[[F], F]:
        """Add `function(case, <label>, ...)`, which yields Figures for visible cases."""
        return _appender(self.figure_makers, lambda function: Reader(function, when))


class Gallery:
    """The pictures of one problem."""

    def __init__(self) -> None:
        self.pictures: list[Reader] = []

    def picture(self, when: When | None = None) -> Callable[[F], F]:
        """Add `function(axes, case, <label>, ...)`, which draws a visible case with matplotlib.

        The docstring's first line is its caption.
        """
        return _appender(self.pictures, lambda function: Reader(function, when))


def _appender(readers: list[Any], make: Callable[[Any], Reader]) -> Callable[[F], F]:
    def add(function: F) -> F:
        reader = make(function)
        if not reader.labels:
            raise TypeError(f"{function.__name__} needs a call's label as a parameter after `case`")
        if any(other.function.__name__ == function.__name__ for other in readers):
            raise TypeError(f"{function.__name__} is defined twice")
        readers.append(reader)
        return function

    return add
