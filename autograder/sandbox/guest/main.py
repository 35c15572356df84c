"""The life of a sandboxed process: read the order, give up rights, take its steps, exit."""

import faulthandler
import gc
import os
import pickle
import sys
from collections.abc import Callable
from dataclasses import replace
from typing import NoReturn

from autograder import wire
from autograder.sandbox import protocol
from autograder.sandbox.guest import guards
from autograder.sandbox.guest.call import call_steps
from autograder.sandbox.protocol import MB, Fault, Kind, Limits, Order, Outcome, Request

_exit = os._exit  # the guards replace the public one
_FLAGS = os.O_RDWR | os.O_APPEND | os.O_CREAT | getattr(os, "O_BINARY", 0)

# Applies the limits, given the trace to report to. Returns what restarts the CPU clock.
Restrain = Callable[[Limits, int], Callable[[], object]]


def serve(folder: str, restrain: Restrain) -> NoReturn:
    os.chdir(folder)
    request = os.open(protocol.REQUEST, _FLAGS)
    with open(request, "rb", closefd=False) as file:
        file.seek(0)
        order: Order = pickle.load(file)  # the grader's own; nothing is unpickled the other way
    names = protocol.REPLY, protocol.PRINTS, protocol.TRACE
    reply, prints, trace = (os.open(name, _FLAGS, 0o600) for name in names)
    os.dup2(prints, 1)
    os.dup2(prints, 2)
    os.chdir(protocol.SCRATCH)
    os.environ.update(dict.fromkeys(("HOME", "TMPDIR"), os.getcwd()))
    faulthandler.enable(trace)
    if isinstance(order, Request):
        steps = call_steps(order, lambda: os.write(trace, protocol.IMPORTED))
    else:
        from autograder.sandbox.guest.suite import suite_steps

        steps = suite_steps(order)
    limits = order.limits
    gc.set_threshold(700)  # Python's usual, so that garbage does not count against the call
    restart_clock = restrain(limits, trace)
    guards.install(limits, trace)
    os.ftruncate(request, 0)  # the sign, which student code cannot undo, that all was ready for it
    os.close(request)

    with open(reply, "wb") as replies:
        for number, step in enumerate(steps):
            for log in (prints, trace):
                os.ftruncate(log, 0)
            os.write(trace, b"%s%d\n" % (protocol.STARTED, number))
            restart_clock()
            data = _packed(replace(step(), printed=_last_prints(prints)), limits)
            replies.write(len(data).to_bytes(8, "little") + data)
            replies.flush()
            if replies.tell() > (limits.output_mb - limits.result_mb) * MB:
                break
    _exit(0)


def _packed(outcome: Outcome, limits: Limits) -> bytes:
    data = wire.dumps(outcome.to_data())
    if len(data) <= limits.result_mb * MB:
        return data
    too_large = Fault(Kind.RESULT, f"{len(data) / MB:.1f} MB", outcome.place)
    return wire.dumps(replace(outcome, value=None, fault=too_large).to_data())


def _last_prints(prints: int) -> str:
    for stream in (sys.__stdout__, sys.__stderr__):
        if stream and not stream.closed:
            stream.flush()
    os.lseek(prints, max(0, os.fstat(prints).st_size - protocol.PRINTED_BYTES), os.SEEK_SET)
    return os.read(prints, protocol.PRINTED_BYTES).decode(errors="replace")
