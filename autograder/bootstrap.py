"""Makes the virtual environment that the grader runs in. It needs only the standard library.

As a script: bootstrap.py FOLDER REQUIREMENTS. The folder then has a `bin/autograder`.
Older Pythons must be able to load this file, to be told that they are too old.
"""

import json
import os
import platform
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import NoReturn

ENGINE_PARENT = Path(__file__).resolve().parents[1]
# Beside a handout's requirements: which libraries are required, and which are optional.
LIBRARIES = "libraries.json"
# In an environment that could not get every pinned version: the libraries that it lacks.
LEFT_OUT = "left_out.txt"

# No .pth file is needed, since iCloud hides those and Python then skips them. The engine's folder
# ends up last, so that nothing else in it can stand in for a library.
_START = (
    "import os, runpy, sys; sys.path.insert(0, os.path.realpath(sys.argv.pop(1))); "
    "import autograder; sys.path.append(sys.path.pop(0)); "
    "runpy.run_module('autograder', run_name='__main__')"
)
_UNAVAILABLE = re.compile("No matching distribution|ResolutionImpossible")
_EXACT_PIN = re.compile(r"[\w.-]+ *== *[\w.!]+\s*(;|#|$)")


def engine_command(python: Path) -> "list[str]":
    # -I keeps the current folder, which may hold a student's files, out of the grader's imports.
    return [str(python), "-I", "-c", _START, str(ENGINE_PARENT)]


def ensure_environment(folder: Path, requirements: Path, for_student: bool = False) -> Path:
    """The Python of an environment with these requirements, set up on first use.

    Staff get every pinned version or an error. A student gets what has a wheel for their machine.
    """
    if sys.version_info < (3, 10):  # noqa: UP036
        sys.exit(f"This needs Python 3.10 or later, and {sys.executable} is older.")
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    stamp = folder / f"{requirements.name}.installed"
    wanted = requirements.read_bytes()
    if python.exists() and stamp.exists() and stamp.read_bytes() == wanted:
        return python

    _say(f"Setting up {folder}. This happens once, and takes a few minutes.")
    if not python.exists() or not any(folder.glob("*.installed")):
        _create(folder)
    if for_student:
        _install_wheels(python, requirements, folder / LEFT_OUT)
    elif not _install(python, "-r", str(requirements), shows_unavailable=True):
        _fail(f"A version that {requirements.name} asks for is not available for {_machine()}.")
    stamp.write_bytes(wanted)
    return python


def choose_wheels(
    pins: str, libraries: "dict[str, list[str]]", install: "Callable[[list[str], str], bool]"
) -> "list[str] | None":
    """Installs what it can, where some pin has no wheel. `install` takes lines and constraints.

    Returns the names of the libraries left out, or None if a required one is among them.
    """
    ceilings = [line.replace("==", "<=", 1) for line in pins.splitlines() if _EXACT_PIN.match(line)]
    options = [line for line in pins.splitlines() if line.startswith("--")]
    chosen, missing = options + libraries["required"], list(libraries["optional"])
    has_required = False
    # A Python that is newer than the pins may have wheels only of later versions.
    for constraints in ("\n".join(ceilings), ""):
        has_required = has_required or install(chosen, constraints)
        for line in missing.copy() if has_required else []:
            if install([*chosen, line], constraints):  # together, so that it breaks no other
                chosen.append(line)
                missing.remove(line)
    return [re.split(r"[^\w.-]", line)[0] for line in missing] if has_required else None


def _create(folder: Path) -> None:
    if not (find_spec("venv") and find_spec("ensurepip")):
        _fail(
            f"{sys.executable} lacks the venv module, or its part ensurepip. On Debian or Ubuntu, "
            f"install the package python3.{sys.version_info[1]}-venv."
        )
    if subprocess.call([sys.executable, "-Im", "venv", "--clear", str(folder)], stdout=sys.stderr):
        _fail(f"Python could not make {folder}, for the reason above.")


def _install_wheels(python: Path, requirements: Path, record: Path) -> None:
    wheels_only = "--only-binary=:all:"

    def install(lines: "list[str]", constraints: str) -> bool:
        with tempfile.TemporaryDirectory() as folder:
            wanted, limits = Path(folder, "wanted.txt"), Path(folder, "limits.txt")
            wanted.write_text("\n".join(lines), "utf-8")
            limits.write_text(constraints, "utf-8")
            return _install(python, wheels_only, "-r", str(wanted), "-c", str(limits))

    record.unlink(missing_ok=True)
    if _install(python, wheels_only, "-r", str(requirements)):
        return
    _say(f"Some of the course's versions have no wheel for {_machine()}. Looking for others.")
    libraries = json.loads(requirements.with_name(LIBRARIES).read_bytes())
    left_out = choose_wheels(requirements.read_text("utf-8"), libraries, install)
    if left_out is None:
        _install(python, wheels_only, *libraries["required"], shows_unavailable=True)
        _fail(
            f"A library that the check needs, named above, has no wheel for {_machine()}. Run "
            "check.py with another Python: a 64-bit one, neither the oldest nor the very newest."
        )
    record.write_text("\n".join(left_out), "utf-8")
    if left_out:
        _say(
            f"Left out, for lack of a wheel: {', '.join(left_out)}. Code that needs one of these "
            "cannot be checked on this machine, but it works when graded."
        )


def _install(python: Path, *arguments: str, shows_unavailable: bool = False) -> bool:
    """False if the index has no such versions for this machine. Any other failure ends the run."""
    done = _pip(python, "install", *arguments)
    if not done.returncode:
        return True
    if not _UNAVAILABLE.search(done.stdout):
        _fail("pip could not install the libraries, for the reason above.", done.stdout)
    # pip says the same of an index that it cannot reach, so ask for what every machine can have.
    with tempfile.TemporaryDirectory() as folder:
        if _pip(python, "download", "--retries=1", "--no-deps", "-d", folder, "tomli-w").returncode:
            advice = "Check the network, and any proxy or pip settings, and try again."
            _fail(f"pip could not reach the package index. {advice}", done.stdout)
    if shows_unavailable:
        _say(done.stdout.strip())
    return False


def _pip(python: Path, *arguments: str) -> "subprocess.CompletedProcess[str]":
    command = [str(python), "-Im", "pip", "-q", "--disable-pip-version-check", *arguments]
    return subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
    )


def _machine() -> str:
    system = f"macOS {platform.mac_ver()[0]}" if sys.platform == "darwin" else platform.system()
    bits = "" if sys.maxsize > 2**32 else "32-bit "
    return f"{bits}Python {platform.python_version()} on {system} ({platform.machine()})"


def _say(text: str) -> None:
    print(text, file=sys.stderr)


def _fail(cause: str, output: str = "") -> NoReturn:
    _say(f"{output}Setting up failed. {cause}")
    sys.exit(2)


def _link_engine(folder: Path, python: Path) -> None:
    """For staff: the `autograder` command, and `import autograder` in scripts of their own."""
    launcher = python.with_name("autograder")
    engine = shlex.quote(os.path.relpath(ENGINE_PARENT, python.parent))  # they may move together
    _update(
        launcher,
        '#!/bin/sh\nbin=$(dirname "$(readlink -f "$0")")\n'
        f'exec "$bin/python" -I -c {shlex.quote(_START)} "$bin"/{engine} "$@"\n',
    )
    if not os.access(launcher, os.X_OK):
        launcher.chmod(0o755)
    packages = next(folder.glob("[Ll]ib/**/site-packages"))
    _update(packages / "autograder.pth", f"import sys; sys.path.append({str(ENGINE_PARENT)!a})\n")


def _update(path: Path, text: str) -> None:
    """Another run may be reading the file, so it is left alone unless it differs."""
    if not path.exists() or path.read_bytes() != os.fsencode(text):
        path.write_bytes(os.fsencode(text))


if __name__ == "__main__":
    environment = Path(sys.argv[1]).resolve()
    _link_engine(environment, ensure_environment(environment, Path(sys.argv[2])))
