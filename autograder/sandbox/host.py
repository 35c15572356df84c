"""The grader's side of the sandbox: start a call, watch it, and collect what it left."""

import math
import pickle
import shutil
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from autograder.files import BUNDLED_COURSE, ENGINE, cache_folder
from autograder.sandbox import protocol
from autograder.sandbox.environment import library_folders, readable_paths
from autograder.sandbox.launchers import Forker, Spawner, can_fork
from autograder.sandbox.protocol import Order, Outcome
from autograder.sandbox.watch import supervise


class Sandbox:
    """Runs calls, from any number of threads. Use it in a `with` block.

    Student code can read only Python and system libraries, less the `secrets` that lie among
    them. `disposable` says that this machine is a throwaway container, whose permissions may be
    changed if the kernel offers nothing better.
    """

    def __init__(
        self, secrets: Iterable[Path] = (), *, isolate: bool = True, disposable: bool = False
    ) -> None:
        self._workspace = Path(tempfile.mkdtemp(prefix="autograder-")).resolve()
        installed_copies = [Path(folder, ENGINE.name) for folder in library_folders()]
        hidden = [*secrets, ENGINE, BUNDLED_COURSE, cache_folder(), *installed_copies]
        policy = {
            "readable": readable_paths(),
            "hidden": [str(path.resolve()) for path in hidden if path.exists()],
            "disposable": disposable,
        }
        launcher = Forker if can_fork() else Spawner
        self._launcher = launcher(self._workspace, policy if isolate else None)

    def __enter__(self) -> "Sandbox":
        return self

    def __exit__(self, *_: object) -> None:
        self._launcher.close()
        shutil.rmtree(self._workspace, ignore_errors=True)

    def isolation(self) -> str:
        """The mechanism in use. Raises StaffError if isolation is wanted and cannot be had."""
        return self._launcher.isolation()

    def preload(self, libraries: list[str]) -> None:
        """Have these loaded in the background, ahead of the first call."""
        self._launcher.preload(libraries)

    def run(self, request: Order, libraries: list[str], seconds: float = math.inf) -> list[Outcome]:
        """The outcomes of the request's first calls: as many as one process got through.

        `libraries` are loaded beforehand, and `seconds` is the time left before a deadline.
        """
        from autograder.sandbox.aftermath import read_outcomes  # needs numpy, which can wait

        self.isolation()
        workspace = tempfile.TemporaryDirectory(dir=self._workspace, ignore_cleanup_errors=True)
        folder = Path(workspace.name)
        try:
            (folder / protocol.SCRATCH).mkdir(0o700)
            (folder / protocol.REQUEST).touch(0o600)
            (folder / protocol.REQUEST).write_bytes(pickle.dumps(request))
            process = self._launcher.start(folder, libraries)
            return read_outcomes(folder, request, *supervise(process, folder, request, seconds))
        finally:
            with suppress(RecursionError):  # from scratch folders nested thousands deep
                workspace.cleanup()
