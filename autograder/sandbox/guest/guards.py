"""Clear messages for what graded code may not do.

Student code could undo all of this. It is here for the honest, and so that the self-check
behaves as the grader does; `isolation` is what holds against the rest.
"""

import builtins
import faulthandler
import os
import sys
from typing import Any, NoReturn

from autograder.limits import Limits
from autograder.sandbox.guest.faults import Refused
from autograder.sandbox.protocol import STOPPED, Kind

real_exit = os._exit
_fork = getattr(os, "fork", None)
_refusals: dict[str, str] = {}  # the reason, by audit event
_PROCESS_EVENTS = ("os.fork", "os.forkpty", "os.posix_spawn", "os.system", "subprocess.Popen")
_NETWORK_EVENTS = ("socket.bind", "socket.connect", "socket.getaddrinfo", "socket.sendto")


def stop(kind: Kind, trace: int) -> NoReturn:
    """End the process, leaving the reason and the running line in the trace."""
    os.write(trace, STOPPED + kind.value.encode() + b"\n")
    faulthandler.dump_traceback(trace)
    real_exit(1)


def real_fork() -> int:
    assert _fork
    reason = _refusals.pop("os.fork")
    try:
        return int(_fork())
    finally:
        _refusals["os.fork"] = reason


def install(limits: Limits, trace: int) -> None:
    _refusals.update(dict.fromkeys(_NETWORK_EVENTS, "graded code may not use the network"))
    if not limits.processes:  # a suite, which may have them, may also feed input() itself
        reason = "graded code may not start child processes"
        _refusals.update(dict.fromkeys(_PROCESS_EVENTS, reason))
        vars(builtins)["input"] = _input
    pid = os.getpid()

    def exit_at_once(status: int = 0) -> NoReturn:
        is_students_child = limits.processes and os.getpid() != pid
        if is_students_child:
            real_exit(status)
        stop(Kind.EXIT, trace)

    def audit(event: str, _: tuple[Any, ...]) -> None:
        if event in _refusals:
            raise Refused(_refusals[event])

    vars(os)["_exit"] = exit_at_once
    sys.addaudithook(audit)


def _input(*_: Any) -> NoReturn:
    raise Refused("input() waits for typing, and nobody is there to type; use the arguments")
