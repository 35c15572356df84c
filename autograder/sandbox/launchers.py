"""Starts the process for an order. Where a warm interpreter cannot be forked, it starts anew."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any, Protocol

from autograder.errors import StaffError
from autograder.files import ENGINE
from autograder.installation import library_folders
from autograder.sandbox.environment import guest_environment
from autograder.sandbox.preload import Stages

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
    memory_at_start: int

    def wait(self, seconds: float) -> int | None:
        """The exit status, negative for a signal; None while it runs."""

    def terminate(self) -> None: ...
    def kill(self) -> None: ...


class Launcher(Protocol):
    def isolation(self) -> str: ...
    def warm_up(self, stages: Stages) -> None: ...
    def start(self, folder: Path, stages: Stages) -> Running: ...
    def free_memory(self) -> None: ...
    def close(self) -> None: ...


def can_fork() -> bool:
    # macOS has fork, but its numeric libraries do not survive one.
    return sys.platform == "linux" and hasattr(os, "fork")


def interpreter(module: str, arguments: list[Any], **options: Any) -> "subprocess.Popen[bytes]":
    """A Python that sees the libraries and nothing else, running `module.main(*arguments)`."""
    settings = json.dumps([str(ENGINE.parent), library_folders(), module, arguments])
    return subprocess.Popen(
        [sys.executable, "-s", "-c", _BOOT, settings],
        env=guest_environment(),
        cwd=Path(sys.executable).anchor,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        **options,
    )


class Spawner:
    """Starts an interpreter for each order. Slower, and without isolation, but works anywhere."""

    def __init__(self, workspace: Path, policy: dict[str, Any] | None) -> None:
        self._wants_isolation = bool(policy and not policy["optional"])
        self._started: list[_Spawned] = []

    def isolation(self) -> str:
        if self._wants_isolation:
            raise no_isolation("it needs Linux")
        return "none"

    def warm_up(self, stages: Stages) -> None:
        """Nothing stays warm here."""

    def free_memory(self) -> None:
        """So there is nothing to free."""

    def start(self, folder: Path, stages: Stages) -> Running:
        libraries = ["numpy", *(name for stage in stages for name in stage)]
        call = _Spawned(interpreter("autograder.sandbox.guest.portable", [str(folder), libraries]))
        self._started.append(call)
        return call

    def close(self) -> None:
        for call in self._started:
            call.kill()
            call.wait(5)


class _Spawned:
    memory_at_start = sys.maxsize  # unknown, so that it never seems to have grown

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
