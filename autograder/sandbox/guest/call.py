"""Calls into a student's file: import it afresh, call the function, and say how it went."""

import gc
import importlib
import random
import re
import sys
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from types import FrameType, ModuleType
from typing import Any

import numpy as np

from autograder import wire
from autograder.sandbox.guest.faults import fault_of, place_of
from autograder.sandbox.guest.importer import Importer
from autograder.sandbox.guest.marks import Marks
from autograder.sandbox.guest.results import TooLarge, plain_result
from autograder.sandbox.protocol import (
    MB,
    STUDENT_PREFIX,
    Fault,
    Invocation,
    Kind,
    Outcome,
    Place,
    Request,
    Step,
)


def call_steps(request: Request, on_imported: Callable[[], object]) -> Iterator[Step]:
    """A new process costs ten times as much as a small call, so one process makes several.

    It stops early once a call has left a mark that the next could notice.
    """
    marks, outcomes = Marks(), []

    def step(call: Invocation) -> Outcome:
        random.seed(0)  # so that a regrade repeats the first run
        np.random.seed(0)
        with warnings.catch_warnings(), np.errstate(), Importer(request, marks) as importer:
            outcomes.append(_import_and_call(call, importer, on_imported))
        return outcomes[-1]

    for call in request.calls:
        yield partial(step, call)
        fault = outcomes.pop().fault
        if marks.found() or (fault and (fault.importing or fault.kind is Kind.MEMORY)):
            return
        gc.collect()


def _import_and_call(
    call: Invocation, importer: Importer, on_imported: Callable[[], object]
) -> Outcome:
    try:
        module = importer.load(importer.request.module)
    except BaseException as error:
        return Outcome(fault=replace(fault_of(error), importing=True))
    on_imported()
    return replace(_invoke(call, module, importer), skipped=importer.skipped_faults())


def _invoke(call: Invocation, module: ModuleType, importer: Importer) -> Outcome:
    function = vars(module).get(call.function)
    if not callable(function):
        return Outcome(fault=Fault(Kind.NO_FUNCTION, cause=importer.lost(call.function)))
    code = getattr(function, "__code__", None)
    definition = code and place_of(code.co_filename, code.co_firstlineno)
    entered: list[FrameType] = []

    def keep_first_frame(frame: FrameType, event: str, _: Any) -> None:
        # Once the function has returned, its frame still tells at which line.
        if event == "call" and frame.f_code.co_filename.startswith(STUDENT_PREFIX):
            entered.append(frame)
            sys.setprofile(None)

    def last_place() -> Place | None:
        return place_of(entered[0].f_code.co_filename, entered[0].f_lineno) if entered else None

    try:
        driver, args = wire.loads(bytearray(call.arguments), trusted=True, resolve=_look_up)
        args = [arg.copy() if isinstance(arg, np.ndarray) else arg for arg in args]
        sys.setprofile(keep_first_frame)
        try:
            value = driver(function, *args) if driver else function(*args)
        finally:
            sys.setprofile(None)
        value = plain_result(value, call.fields, importer.request.limits.result_mb * MB)
        return Outcome(value, place=last_place())
    except TooLarge as error:
        return Outcome(fault=Fault(Kind.RESULT, str(error), last_place()))
    except BaseException as error:
        fault = fault_of(error)
        name = re.search(r"'(\w+)'", fault.detail) if isinstance(error, NameError) else None
        cause = importer.lost(name[1]) if name else None
        place = fault.place or last_place() or definition
        return Outcome(fault=replace(fault, place=place, cause=cause))


def _look_up(module: str, name: str) -> Any:
    return getattr(importlib.import_module(module), name)
