"""A warm interpreter that forks a process for each request (Linux).

It holds the numeric libraries and nothing else: a request is read only after the fork, so no
call can find another's inputs or code in its memory. When the grader goes, it ends every call.
"""

import faulthandler
import gc
import json
import os
import resource
import selectors
import shutil
import signal
import socket
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from autograder.sandbox import isolation
from autograder.sandbox.guest.main import serve
from autograder.sandbox.isolation import linux
from autograder.sandbox.preload import preload
from autograder.sandbox.protocol import MB, Limits

MESSAGE_BYTES = 65536


def main(control_fd: int, workspace: str, policy: dict[str, Any] | None) -> None:
    control = socket.socket(fileno=control_fd)
    try:
        linux.prctl(linux.PR_SET_CHILD_SUBREAPER, 1)
        try:
            confinement = isolation.choose(workspace, **policy) if policy else None
        except isolation.Unavailable as error:
            _send(control, {"unavailable": str(error)})
            return
        preload(["numpy"])
        _send(control, {"isolation": confinement.name if confinement else "none"})
        with suppress(ConnectionResetError):  # the grader left before reading our greeting
            _Server(control, confinement).run()
    finally:
        _kill_descendants()
        shutil.rmtree(workspace, ignore_errors=True)
    os._exit(0)  # the grader is waiting, and there is nothing to tear down


class _Server:
    def __init__(self, control: socket.socket, confinement: isolation.Confinement | None) -> None:
        self.control, self.confinement = control, confinement
        self.running: dict[int, socket.socket] = {}  # the grader's line for each call, by pid
        self.selector = selectors.PollSelector()
        self.woken, self.wake = os.pipe2(os.O_NONBLOCK)

    def run(self) -> None:
        signal.signal(signal.SIGCHLD, lambda *_: None)
        signal.set_wakeup_fd(self.wake)
        self.selector.register(self.control, selectors.EVENT_READ)
        self.selector.register(self.woken, selectors.EVENT_READ)
        while True:
            for key, _ in self.selector.select():
                if key.fileobj is self.control:
                    message, lines, _, _ = socket.recv_fds(self.control, MESSAGE_BYTES, 1)
                    if not message:
                        return
                    order = json.loads(message)
                    preload(order["libraries"])
                    if lines:
                        self._start(order["folder"], socket.socket(fileno=lines[0]))
                elif key.fileobj == self.woken:
                    os.read(self.woken, MESSAGE_BYTES)
                    self._reap()
                elif key.data in self.running:
                    self._signal(key.data)

    def _start(self, folder: str, line: socket.socket) -> None:
        gc.freeze()  # else the child's first collection copies every page that holds an object
        pid = os.fork()
        if pid == 0:
            try:
                os.setsid()
                signal.set_wakeup_fd(-1)
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                for inherited in (self.control, line, *self.running.values()):
                    inherited.close()
                os.close(self.woken)
                os.close(self.wake)
                serve(folder, partial(_restrain, self.confinement))
            except BaseException:
                traceback.print_exc()
            finally:
                linux.libc._exit(1)
        self.running[pid] = line
        self.selector.register(line, selectors.EVENT_READ, pid)
        _send(line, {"pid": pid})

    def _signal(self, pid: int) -> None:
        """Pass on the grader's signal. Only the parent knows that the pid is still the call's."""
        line = self.running[pid]
        number = b""
        with suppress(ConnectionError):
            number = line.recv(1)
        os.kill(pid, number[0] if number else signal.SIGKILL)

    def _reap(self) -> None:
        with suppress(ChildProcessError):
            while ended := os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT):
                line = self.running.pop(ended.si_pid, None)
                if line:
                    with suppress(ProcessLookupError):
                        os.killpg(ended.si_pid, signal.SIGKILL)
                _, status = os.waitpid(ended.si_pid, 0)
                if line:
                    _send(line, {"status": os.waitstatus_to_exitcode(status)})
                    self.selector.unregister(line)
                    line.close()


def _restrain(
    confinement: isolation.Confinement | None, limits: Limits, trace: int
) -> Callable[[], object]:
    with open("/proc/self/statm", "rb") as statm:
        in_use = int(statm.read().split()[0]) * resource.getpagesize()
    for which, wanted in (
        (resource.RLIMIT_AS, in_use + limits.memory_mb * MB),
        (resource.RLIMIT_FSIZE, limits.output_mb * MB),
        (resource.RLIMIT_NOFILE, 256),
        (resource.RLIMIT_CORE, 0),
    ):
        ceiling = resource.getrlimit(which)[1]
        limit = wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling)
        resource.setrlimit(which, (limit, limit))
    # Each of these dumps the running line, even from inside C code, and then ends the process.
    for number in (signal.SIGPROF, signal.SIGXFSZ, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
        faulthandler.register(number, trace, chain=True)
    linux.prctl(linux.PR_SET_CHILD_SUBREAPER, 1)  # orphans stay where the watch counts them
    with suppress(OSError), open("/proc/self/oom_score_adj", "w") as adjustment:
        adjustment.write("1000")  # short of memory, the kernel takes the call and not the grader
    if confinement:
        confinement.enter(limits.processes > 0)
    else:
        linux.die_with_parent()
    return partial(signal.setitimer, signal.ITIMER_PROF, limits.cpu_seconds)


def _send(line: socket.socket, message: dict[str, Any]) -> None:
    with suppress(ConnectionError):
        line.send(json.dumps(message).encode())


def _kill_descendants() -> None:
    with suppress(ChildProcessError):
        while True:
            os.waitpid(-1, os.WNOHANG)  # raises once there is no child left
            import psutil

            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    process.kill()
