"""Confines a call's process. One of three mechanisms guards files; seccomp guards the rest."""

import os
import tempfile
from collections.abc import Callable
from typing import Protocol

from autograder.sandbox.isolation import linux
from autograder.sandbox.isolation.landlock import Landlock
from autograder.sandbox.isolation.namespaces import Namespaces
from autograder.sandbox.isolation.other_user import OtherUser
from autograder.sandbox.isolation.seccomp import SyscallFilter
from autograder.sandbox.isolation.view import View


class Unavailable(Exception):
    """No mechanism works here."""


class FileGuard(Protocol):
    name: str
    confines_signals: bool
    confines_links: bool  # whether a file outside the scratch folder is safe from a hard link

    def enter(self) -> None:
        """Leave this process the view to read, and the current folder to write in."""


class Confinement:
    def __init__(self, guard: FileGuard, syscalls: SyscallFilter) -> None:
        self.name, self._guard, self._syscalls = guard.name, guard, syscalls

    def enter(self, may_start_processes: bool) -> None:
        linux.prctl(linux.PR_SET_NO_NEW_PRIVS, 1)
        self._guard.enter()
        linux.drop_capabilities()
        linux.die_with_parent()  # after the change of user, which would clear it
        self._syscalls.load(may_start_processes)

    def narrow(self) -> None:
        """For a call's own process, which has no further need to fork."""
        self._syscalls.narrow()


def choose(workspace: str, readable: list[str], hidden: list[str], disposable: bool) -> Confinement:
    """The first mechanism that proves itself in a trial run."""
    view = View(readable, hidden)
    mechanisms: list[Callable[[], FileGuard]] = [lambda: Landlock(view), lambda: Namespaces(view)]
    if disposable:
        mechanisms.append(lambda: OtherUser(view, workspace))
    reasons = []
    for mechanism in mechanisms:
        try:
            guard = mechanism()
            syscalls = SyscallFilter(guard.confines_signals, guard.confines_links)
            confinement = Confinement(guard, syscalls)
            _try_out(confinement, workspace)
            return confinement
        except OSError as error:
            reasons.append(str(error))
    raise Unavailable("; ".join(dict.fromkeys(reasons)))


def _try_out(confinement: Confinement, workspace: str) -> None:
    complaint, complain = os.pipe()
    with tempfile.TemporaryDirectory(dir=workspace) as folder:
        pid = os.fork()
        if pid == 0:
            try:
                os.chdir(folder)
                os.mkdir("scratch")
                os.chdir("scratch")
                confinement.enter(may_start_processes=False)
                confinement.narrow()
                _probe()
                os._exit(0)
            except OSError as error:
                os.write(complain, str(error).encode())
            finally:
                os._exit(1)
        os.close(complain)
        with open(complaint) as pipe:
            reason = pipe.read()
        if os.waitpid(pid, 0)[1]:
            raise OSError(f"{confinement.name}: {reason or 'the trial run died'}")


def _probe() -> None:
    for path, mode in ((os.__file__, "rb"), ("trial", "wb")):
        open(path, mode).close()
    for path, mode in ((__file__, "rb"), ("../trial", "wb")):
        try:
            open(path, mode).close()
        except OSError:
            continue
        raise OSError(f"{path} stayed open")
