"""Calls one function of a student's module, and says how it went."""

import importlib
import random
import re
import sys
from dataclasses import replace
from types import FrameType, ModuleType
from typing import Any

import numpy as np

from autograder import wire
from autograder.limits import MB
from autograder.runtimes.python.importer import Importer
from autograder.sandbox.guest.faults import fault_of, place_of
from autograder.sandbox.guest.results import TooLarge, plain_result
from autograder.sandbox.protocol import STUDENT_PREFIX, Fault, Invocation, Kind, Output, Place


def seed_randomness() -> None:
    """So that a regrade repeats the first run."""
    random.seed(0)
    np.random.seed(0)


def call_function(call: Invocation, module: ModuleType, importer: Importer) -> Output:
    function = vars(module).get(call.function)
    if not callable(function):
        return Output(fault=Fault(Kind.NO_FUNCTION, cause=importer.lost(call.function)))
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
        driver, args = arguments_of(call)
        sys.setprofile(keep_first_frame)
        try:
            value = driver(function, *args) if driver else function(*args)
        finally:
            sys.setprofile(None)
        value = plain_result(value, call.fields, importer.order.limits.result_mb * MB)
        return Output(wire.dumps(value), place=last_place())
    except TooLarge as error:
        return Output(fault=Fault(Kind.RESULT, str(error), last_place()))
    except BaseException as error:
        fault = fault_of(error)
        name = re.search(r"'(\w+)'", fault.detail) if isinstance(error, NameError) else None
        cause = importer.lost(name[1]) if name else None
        place = fault.place or last_place() or definition
        return Output(fault=replace(fault, place=place, cause=cause))


def arguments_of(call: Invocation) -> tuple[Any, list[Any]]:
    """Its driver or None, and fresh copies of its arguments."""
    driver, args = wire.loads(bytearray(call.arguments), trusted=True, resolve=_look_up)
    return driver, [arg.copy() if isinstance(arg, np.ndarray) else arg for arg in args]


def _look_up(module: str, name: str) -> Any:
    return getattr(importlib.import_module(module), name)
