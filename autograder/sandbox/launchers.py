"""Two ways to start a call's process: fork a warm interpreter, or start a new one."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol

from autograder.errors import StaffError
from autograder.files import ENGINE
from autograder.sandbox.environment import guest_environment, library_folders

_BOOT = """\
import gc, importlib, json, sys
gc.set_threshold(50_000)
engine, folders, module, arguments = json.loads(sys.argv.pop())
sys.path[:] = [*folders, engine] if engine in folders else [engine, *folders]
importlib.import_module("autograder")
sys.path[:] = folders
importlib.import_module(module).main(*arguments)
"""


class Running(Protocol):
    pid: int

    def wait(self, seconds: float) -> int | None:
        """The exit status, negative for a signal; None while it runs."""

    def terminate(self) -> None: ...
    def kill(self) -> None: ...


def can_fork() -> bool:
    # macOS has fork, but its numeric libraries do not survive one.
    return sys.platform == "linux" and hasattr(os, "fork")


def _interpreter(module: str, arguments: list[Any], **options: Any) -> "subprocess.Popen[bytes]":
    settings = json.dumps([str(ENGINE.parent), library_folders(), module, arguments])
    return subprocess.Popen(
        [sys.executable, "-s", "-c", _BOOT, settings],
        env=guest_environment(),
        cwd=Path(sys.executable).anchor,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        **options,
    )


class Forker:
    """The grader's end of the fork server."""

    def __init__(self, workspace: Path, policy: dict[str, Any] | None) -> None:
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._server = _interpreter(
                "autograder.sandbox.forkserver",
                [theirs.fileno(), str(workspace), policy],
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # so that it outlives Ctrl-C long enough to clean up
            )
        self._greeting: dict[str, str] = {}
        self._lock = threading.Lock()

    def isolation(self) -> str:
        with self._lock:
            self._greeting = self._greeting or _receive(self._control)
        if "unavailable" in self._greeting:
            raise no_isolation(self._greeting["unavailable"])
        return self._greeting["isolation"]

    def preload(self, libraries: list[str]) -> None:
        with suppress(ConnectionError):  # `isolation` tells why
            self._control.send(json.dumps({"libraries": libraries}).encode())

    def start(self, folder: Path, libraries: list[str]) -> Running:
        ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        order = json.dumps({"folder": str(folder), "libraries": libraries}).encode()
        with theirs:
            socket.send_fds(self._control, [order], [theirs.fileno()])
        return _Forked(ours)

    def close(self) -> None:
        self._control.close()
        self._server.wait()


class _Forked:
    def __init__(self, line: socket.socket) -> None:
        self._line = line
        self.pid: int = _receive(line)["pid"]

    def wait(self, seconds: float) -> int | None:
        self._line.settimeout(seconds)
        try:
            status: int = _receive(self._line)["status"]
        except TimeoutError:
            return None
        self._line.close()
        return status

    def terminate(self) -> None:
        self._signal(signal.SIGTERM)

    def kill(self) -> None:
        self._signal(signal.SIGKILL)

    def _signal(self, number: int) -> None:
        with suppress(ConnectionError):
            self._line.send(bytes([number]))


def _receive(line: socket.socket) -> Any:
    try:
        message = line.recv(4096)
    except ConnectionResetError:  # closed with a signal of ours unread; its last words follow
        message = line.recv(4096)
    if not message:
        raise StaffError("the process that runs student code has stopped unexpectedly")
    return json.loads(message)


class Spawner:
    """Starts an interpreter for each call. Slower, and without isolation, but works anywhere."""

    def __init__(self, workspace: Path, policy: dict[str, Any] | None) -> None:
        self._wants_isolation = policy is not None
        self._started: list[_Spawned] = []

    def isolation(self) -> str:
        if self._wants_isolation:
            raise no_isolation("it needs Linux")
        return "none"

    def preload(self, libraries: list[str]) -> None:
        """Nothing stays warm here."""

    def start(self, folder: Path, libraries: list[str]) -> Running:
        arguments = [str(folder), ["numpy", *libraries]]
        call = _Spawned(_interpreter("autograder.sandbox.guest.portable", arguments))
        self._started.append(call)
        return call

    def close(self) -> None:
        for call in self._started:
            call.kill()
            call.wait(5)


class _Spawned:
    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        self._process = process
        self.pid, self.terminate, self.kill = process.pid, process.terminate, process.kill

    def wait(self, seconds: float) -> int | None:
        try:
            return self._process.wait(seconds)
        except subprocess.TimeoutExpired:
            return None


def no_isolation(reason: str) -> StaffError:
    return StaffError(
        f"student code cannot be isolated on this machine: {reason}. "
        "Pass --no-isolation to run it anyway, with all of your own rights."
    )
