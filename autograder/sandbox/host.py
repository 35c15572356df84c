"""The grader's side of the sandbox: start a process, watch it, and collect what it left."""

import pickle
import shutil
import tempfile
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from autograder.files import BUNDLED_COURSE, ENGINE, cache_folder
from autograder.installation import library_folders
from autograder.sandbox import protocol
from autograder.sandbox.aftermath import KILLED, read_outputs
from autograder.sandbox.environment import readable_paths
from autograder.sandbox.forker import Forker
from autograder.sandbox.launchers import Launcher, Spawner, can_fork
from autograder.sandbox.preload import Stages
from autograder.sandbox.protocol import Fault, Kind, Order, Output
from autograder.sandbox.usage import out_of_memory_kills
from autograder.sandbox.watch import Allowance, Watch


class Sandbox:
    """Carries out orders, from any number of threads. It starts when it is first needed.

    Student code can read only Python and system libraries, less the `secrets` that lie among
    them. `disposable` says that this machine is a throwaway container, whose permissions may be
    changed if the kernel offers nothing better. If isolation is `optional`, code runs without it
    where it cannot be had.
    """

    def __init__(
        self,
        secrets: Iterable[Path] = (),
        *,
        isolate: bool = True,
        disposable: bool = False,
        optional: bool = False,
    ) -> None:
        self._optional = optional
        self._secrets, self._isolate, self._disposable = list(secrets), isolate, disposable
        self._session: _Session | None = None
        self._lock = threading.Lock()
        self._is_closed = False

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
        if session := self._session:
            self._end(session)

    def warm_up(self, stages: Stages) -> None:
        """Have these libraries loaded in the background, ahead of the first order."""
        with suppress(OSError):  # the first order meets it again, and reports it
            self._started().launcher.warm_up(stages)

    def run(self, order: Order, stages: Stages, allowance: Allowance) -> list[Output]:
        """The outputs of the order's first steps: as many as one process got through.

        Raises StaffError if isolation is wanted and cannot be had.
        """
        with suppress(OSError):
            outputs = self._run_once(order, stages, allowance)
            if not _was_killed(outputs):
                return outputs
        # That may have been the machine's doing, or an operator's. Student code does it again.
        kills = out_of_memory_kills()
        try:
            outputs = self._run_once(order, stages, allowance)
        except OSError as error:
            return [Output(fault=Fault(Kind.GRADER, str(error)))]
        if _was_killed(outputs) and out_of_memory_kills() > kills:
            outputs[-1] = Output(fault=Fault(Kind.GRADER, "the machine ran out of memory"))
        return outputs

    def _run_once(self, order: Order, stages: Stages, allowance: Allowance) -> list[Output]:
        session = self._started()
        try:
            return session.run(order, stages, allowance)
        except (ConnectionError, FileNotFoundError):  # a server, or the workspace, is gone
            self._end(session)
            raise

    def _started(self) -> "_Session":
        with self._lock:
            if self._is_closed:
                raise ConnectionError("the sandbox is closed")
            self._session = self._session or _Session(self._policy() if self._isolate else None)
            return self._session

    def _end(self, session: "_Session") -> None:
        with self._lock:
            if self._session is session:
                self._session = None
                session.close()

    def _policy(self) -> dict[str, Any]:
        installed_copies = [Path(folder, ENGINE.name) for folder in library_folders()]
        hidden = [*self._secrets, ENGINE, BUNDLED_COURSE, cache_folder(), *installed_copies]
        return {
            "readable": readable_paths(),
            "hidden": [str(path.resolve()) for path in hidden if path.exists()],
            "disposable": self._disposable,
            "optional": self._optional,
        }


class _Session:
    def __init__(self, policy: dict[str, Any] | None) -> None:
        self._workspace = Path(tempfile.mkdtemp(prefix="autograder-")).resolve()
        self.launcher: Launcher = (Forker if can_fork() else Spawner)(self._workspace, policy)

    def close(self) -> None:
        self.launcher.close()
        shutil.rmtree(self._workspace, ignore_errors=True)

    def run(self, order: Order, stages: Stages, allowance: Allowance) -> list[Output]:
        self.launcher.isolation()
        temporary = tempfile.TemporaryDirectory(dir=self._workspace, ignore_cleanup_errors=True)
        folder = Path(temporary.name)
        try:
            (folder / protocol.SCRATCH).mkdir(0o700)
            (folder / protocol.REQUEST).touch(0o600)
            (folder / protocol.REQUEST).write_bytes(pickle.dumps(order))
            watch = Watch(self.launcher.start(folder, stages), folder, order, allowance)
            return read_outputs(folder, order, watch.until_it_ends(self.launcher.free_memory))
        finally:
            with suppress(RecursionError):  # from scratch folders nested thousands deep
                temporary.cleanup()


def _was_killed(outputs: list[Output]) -> bool:
    fault = outputs[-1].fault
    return bool(fault and fault.kind is Kind.CRASH and fault.detail == KILLED)
