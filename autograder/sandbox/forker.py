"""The grader's end of the fork servers: one for each set of libraries that is in use."""

import json
import signal
import socket
import threading
import weakref
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from autograder.limits import MB
from autograder.sandbox.launchers import Running, interpreter, no_isolation
from autograder.sandbox.preload import Stages
from autograder.sandbox.usage import release_freed_memory, share_one_heap

_MEMORY_FOR_LIBRARIES = 250 * MB  # past it, the servers that were used longest ago are closed


class _Forked:
    def __init__(self, line: socket.socket) -> None:
        self.line = line
        self.pid = self.memory_at_start = 0
        self.has_ended = False

    def wait(self, seconds: float) -> int | None:
        self.line.settimeout(seconds)
        try:
            status: int = _receive(self.line)["status"]
        except TimeoutError:
            return None
        self.line.close()
        self.has_ended = True
        return status

    def terminate(self) -> None:
        self._signal(signal.SIGTERM)

    def kill(self) -> None:
        self._signal(signal.SIGKILL)

    def _signal(self, number: int) -> None:
        with suppress(ConnectionError):
            self.line.send(bytes([number]))


@dataclass
class _Server:
    control: socket.socket
    cost: int = 0  # the bytes that its own stage takes, once it has said
    started: weakref.WeakSet[_Forked] = field(default_factory=weakref.WeakSet)

    def ask(self, message: dict[str, Any]) -> socket.socket:
        """Returns the line to the process that the server forks in answer."""
        ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            socket.send_fds(self.control, [json.dumps(message).encode()], [theirs.fileno()])
        return ours


class Forker:
    """Raises ConnectionError once a server has died."""

    def __init__(self, workspace: Path, policy: dict[str, Any] | None) -> None:
        share_one_heap()
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._first = interpreter(
                "autograder.sandbox.forkserver",
                [theirs.fileno(), str(workspace), policy],
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # so that it outlives Ctrl-C long enough to clean up
            )
        self._branches: dict[Stages, _Server] = {}  # the one used longest ago first
        self._greeting: dict[str, str] = {}
        self._lock = threading.Lock()
        self._was_short_of_memory = False

    def isolation(self) -> str:
        with self._lock:
            self._greeting = self._greeting or _receive(self._control)
        if "unavailable" in self._greeting:
            raise no_isolation(self._greeting["unavailable"])
        return self._greeting["isolation"]

    def warm_up(self, stages: Stages) -> None:
        with self._lock, suppress(ConnectionError):  # `isolation` tells why
            self._server(stages)

    def start(self, folder: Path, stages: Stages) -> Running:
        if self._was_short_of_memory:  # the next call may grow as fast, before it is noticed
            self._was_short_of_memory = False
            release_freed_memory()
        with self._lock:
            server = self._server(stages)
            process = _Forked(server.ask({"folder": str(folder)}))
            server.started.add(process)
            self._close_idle_servers(down_to=_MEMORY_FOR_LIBRARIES)
        reply = _receive(process.line)
        process.pid, process.memory_at_start = reply["pid"], reply["memory"]
        server.cost = reply["cost"]
        return process

    def free_memory(self) -> None:
        with self._lock:
            self._close_idle_servers(down_to=0)
        release_freed_memory()
        self._was_short_of_memory = True

    def close(self) -> None:
        for server in list(self._branches.values()):
            server.control.close()
        self._control.close()
        self._first.wait()

    def _server(self, stages: Stages) -> _Server:
        if not stages:
            return _Server(self._control)
        server = self._branches.pop(stages, None)
        server = server or _Server(self._server(stages[:-1]).ask({"libraries": stages[-1]}))
        self._branches[stages] = server
        return server

    def _close_idle_servers(self, down_to: int) -> None:
        idle = [
            stages
            for stages, server in self._branches.items()
            if all(process.has_ended for process in server.started)
        ]
        for stages in sorted(idle, key=len, reverse=True):  # a branch shares its parent's memory
            if sum(server.cost for server in self._branches.values()) >= down_to:
                self._branches.pop(stages).control.close()


def _receive(line: socket.socket) -> Any:
    try:
        message = line.recv(4096)
    except ConnectionResetError:  # closed with a message of ours unread; its last words follow
        message = line.recv(4096)
    if not message:
        raise ConnectionError("the process that starts student code has stopped")
    return json.loads(message)
