"""Makes the virtual environment that the grader runs in. It needs only the standard library.

As a script: bootstrap.py FOLDER REQUIREMENTS. The folder then has a `bin/autograder`.
"""

import os
import shlex
import subprocess
import sys
from pathlib import Path

ENGINE_PARENT = Path(__file__).resolve().parents[1]


def ensure_environment(folder: Path, requirements: Path) -> Path:
    """The Python of an environment with these requirements and this engine, set up on first use."""
    if sys.version_info < (3, 10):  # noqa: UP036
        sys.exit(f"This needs Python 3.10 or later, and {sys.executable} is older.")
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    stamp = folder / f"{requirements.name}.installed"
    wanted = requirements.read_bytes() + os.fsencode(ENGINE_PARENT)
    if python.exists() and stamp.exists() and stamp.read_bytes() == wanted:
        return python

    print(f"Setting up {folder}. This happens once, and takes about a minute.", file=sys.stderr)
    if not python.exists() or not any(folder.glob("*.installed")):
        advice = "On Debian or Ubuntu, install the package python3-venv."
        _run([sys.executable, "-Im", "venv", "--clear", str(folder)], advice)
    install = [str(python), "-Im", "pip", "install", "-q", "--disable-pip-version-check"]
    _run([*install, "-r", str(requirements)], "Check the network, and try again.")
    packages = next(folder.glob("[Ll]ib/**/site-packages"))
    (packages / "autograder.pth").write_text(
        f"import sys; sys.path.append({str(ENGINE_PARENT)!a})\n"
    )
    # -I keeps the current folder, which may hold a student's files, out of the grader's imports.
    launcher = python.with_name("autograder")
    launcher.write_text(
        f'#!/bin/sh\nexec {shlex.quote(str(python))} -I -m autograder "$@"\n', "utf-8"
    )
    launcher.chmod(0o755)
    stamp.write_bytes(wanted)
    return python


def _run(command: "list[str]", advice: str) -> None:
    if subprocess.call(command, stdout=sys.stderr):
        print(f"Setting up failed. {advice}", file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    ensure_environment(Path(sys.argv[1]).resolve(), Path(sys.argv[2]))
