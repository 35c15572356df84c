"""A warm interpreter that forks a process for each order (Linux).

It holds libraries and nothing else: an order is read only after the fork, so no call can find
another's inputs or code in its memory. Nor does it ever load more. For further libraries it
branches into a second server, so what a call finds loaded never depends on earlier calls.
"""

import gc
import json
import os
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
from autograder.sandbox.guest.kernel_limits import KernelLimits
from autograder.sandbox.guest.main import serve
from autograder.sandbox.isolation import linux
from autograder.sandbox.preload import preload
from autograder.sandbox.usage import address_space, descendants, own_memory, release_freed_memory

MESSAGE_BYTES = 65536


def main(control_fd: int, workspace: str, policy: dict[str, Any] | None) -> None:
    """The first server. When the grader goes, it ends all the others and every call."""
    control = socket.socket(fileno=control_fd)
    try:
        linux.prctl(linux.PR_SET_CHILD_SUBREAPER, 1)
        confinement, is_optional = None, policy and policy.pop("optional")
        try:
            confinement = isolation.choose(workspace, **policy) if policy else None
        except isolation.Unavailable as error:
            if not is_optional:
                _send(control, {"unavailable": str(error)})
                return
        _send(control, {"isolation": confinement.name if confinement else "none"})
        _load_and_serve(["numpy"], control, confinement)
    finally:
        _kill_descendants()
        shutil.rmtree(workspace, ignore_errors=True)
    os._exit(0)  # the grader is waiting, and there is nothing to tear down


def _load_and_serve(
    libraries: list[str], control: socket.socket, confinement: isolation.Confinement | None
) -> None:
    before = own_memory(os.getpid())
    preload(libraries)
    release_freed_memory()
    with suppress(ConnectionResetError):  # the grader left before reading our greeting
        _Server(control, confinement, own_memory(os.getpid()) - before).run()


class _Server:
    def __init__(
        self, control: socket.socket, confinement: isolation.Confinement | None, cost: int
    ) -> None:
        self.control, self.confinement = control, confinement
        self.cost = cost  # the bytes that its libraries take
        self.running: dict[int, socket.socket] = {}  # the grader's line for each order, by pid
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
                    self._obey(json.loads(message), socket.socket(fileno=lines[0]))
                elif key.fileobj == self.woken:
                    os.read(self.woken, MESSAGE_BYTES)
                    self._reap()
                elif key.data in self.running:
                    self._signal(key.data)

    def _obey(self, message: dict[str, Any], line: socket.socket) -> None:
        if "libraries" in message:
            self._fork(partial(_load_and_serve, message["libraries"], line, self.confinement))
            line.close()
            return

        def carry_out() -> None:
            line.close()
            serve(message["folder"], partial(KernelLimits, self.confinement))

        pid = self._fork(carry_out)
        self.running[pid] = line
        self.selector.register(line, selectors.EVENT_READ, pid)
        _send(line, {"pid": pid, "memory": address_space(os.getpid()), "cost": self.cost})

    def _fork(self, work: Callable[[], None]) -> int:
        gc.freeze()  # else the child's first collection copies every page that holds an object
        pid = os.fork()
        if pid == 0:
            try:
                os.setsid()
                signal.set_wakeup_fd(-1)
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                for inherited in (self.control, *self.running.values()):
                    inherited.close()
                os.close(self.woken)
                os.close(self.wake)
                work()
            except BaseException:
                traceback.print_exc()
            finally:
                linux.libc._exit(1)
        return pid

    def _signal(self, pid: int) -> None:
        """Pass on the grader's signal. Only the parent knows that the pid is still the order's."""
        number = b""
        with suppress(ConnectionError):
            number = self.running[pid].recv(1)
        with suppress(ProcessLookupError):  # it has yet to make its group; the grader asks again
            os.killpg(pid, number[0] if number else signal.SIGKILL)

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


def _send(line: socket.socket, message: dict[str, Any]) -> None:
    with suppress(ConnectionError):
        line.send(json.dumps(message).encode())


def _kill_descendants() -> None:
    with suppress(ChildProcessError):
        while True:
            os.waitpid(-1, os.WNOHANG)  # raises once there is no child left
            for pid in descendants(os.getpid()):
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
