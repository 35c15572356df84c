"""The life of a sandboxed process: read the request, give up rights, make the calls, exit.

A new process costs ten times as much as a small call, so one makes several calls, each on a fresh
import. It stops early if a call has left a mark that the next could notice.
"""

import faulthandler
import gc
import os
import random
import sys
import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import NoReturn

import numpy as np

from autograder import wire
from autograder.sandbox import protocol
from autograder.sandbox.guest import guards
from autograder.sandbox.guest.call import make_call
from autograder.sandbox.guest.importer import Importer
from autograder.sandbox.guest.marks import Marks
from autograder.sandbox.protocol import MB, Fault, Kind, Limits, Outcome, Request

_exit = os._exit  # the guards replace the public one
_FLAGS = os.O_RDWR | os.O_APPEND | os.O_CREAT | getattr(os, "O_BINARY", 0)

# Applies the limits, given the trace to report to. Returns what restarts the CPU clock.
Restrain = Callable[[Limits, int], Callable[[], object]]


def serve(folder: str, restrain: Restrain) -> NoReturn:
    os.chdir(folder)
    with open(protocol.REQUEST, "rb") as file:
        request = Request.loads(file.read())
    names = protocol.REPLY, protocol.PRINTS, protocol.TRACE
    reply, prints, trace = (os.open(name, _FLAGS, 0o600) for name in names)
    os.dup2(prints, 1)
    os.dup2(prints, 2)
    os.chdir(protocol.SCRATCH)
    os.environ.update(dict.fromkeys(("HOME", "TMPDIR"), os.getcwd()))
    faulthandler.enable(trace)
    restart_clock = restrain(request.limits, trace)
    guards.install(request, trace)
    marks = Marks()

    with open(reply, "wb") as replies:
        for number, call in enumerate(request.calls):
            for log in (prints, trace):
                os.ftruncate(log, 0)
            os.write(trace, b"%s%d\n" % (protocol.STARTED, number))
            random.seed(0)  # so that a regrade repeats the first run
            np.random.seed(0)
            restart_clock()
            with warnings.catch_warnings(), np.errstate(), Importer(request, marks) as importer:
                outcome = make_call(call, importer, lambda: os.write(trace, protocol.IMPORTED))
            data = _packed(replace(outcome, printed=_last_prints(prints)), request.limits)
            replies.write(len(data).to_bytes(8, "little") + data)
            replies.flush()
            fault = outcome.fault
            room = (request.limits.output_mb - request.limits.result_mb) * MB - replies.tell()
            if (
                marks.found()
                or room < 0
                or (fault and (fault.importing or fault.kind is Kind.MEMORY))
            ):
                break
            gc.collect()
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
