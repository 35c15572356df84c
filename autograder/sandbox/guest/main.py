"""The life of a sandboxed process: read the order, give up rights, carry it out, exit."""

import faulthandler
import gc
import importlib
import os
import pickle
from collections.abc import Callable
from typing import NoReturn

from autograder.limits import Limits
from autograder.sandbox import protocol
from autograder.sandbox.guest import guards, stand_ins
from autograder.sandbox.guest.steps import Restraint, Steps

_FLAGS = os.O_RDWR | os.O_APPEND | os.O_CREAT | getattr(os, "O_BINARY", 0)


def serve(folder: str, restrain: Callable[[Limits, int], Restraint]) -> NoReturn:
    """`restrain` applies the limits, given the trace to report to."""
    os.chdir(folder)
    names = protocol.REQUEST, protocol.REPLY, protocol.PRINTS, protocol.TRACE
    order_file, reply, prints, trace = (os.open(name, _FLAGS, 0o600) for name in names)
    os.dup2(prints, 1)
    os.dup2(prints, 2)
    with open(order_file, "rb", closefd=False) as file:
        file.seek(0)
        order = pickle.load(file)  # the grader's own; nothing is unpickled the other way
    guest = importlib.import_module(order.guest)
    os.chdir(protocol.SCRATCH)
    os.environ.update(dict.fromkeys(("HOME", "TMPDIR"), os.getcwd()))
    faulthandler.enable(trace)
    gc.set_threshold(700)  # Python's usual, so that garbage does not count against the call
    steps = Steps(order, restrain(order.limits, trace), reply, prints, trace)
    guards.install(order.limits, trace)
    stand_ins.install(order.limits)
    os.ftruncate(order_file, 0)  # the sign, which student code cannot undo, that all was ready
    os.close(order_file)
    guest.run(order, steps)
    guards.real_exit(0)
