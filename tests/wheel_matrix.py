"""Prints what the self-check installs on each kind of student's machine. It needs uv.

    python tests/wheel_matrix.py [PART OF A SYSTEM'S NAME]

The choices are made by the handout's own code, with uv resolving in place of pip.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from autograder.api import build
from autograder.bootstrap import choose_wheels
from autograder.ship.contents import libraries, requirements

PYTHONS = [f"3.{minor}" for minor in range(10, 16)]
SYSTEMS = {
    "Linux x86-64": ("x86_64-manylinux_2_28", ""),
    "Linux ARM": ("aarch64-manylinux_2_28", ""),
    "Windows x86-64": ("x86_64-pc-windows-msvc", ""),
    "Windows ARM": ("aarch64-pc-windows-msvc", ""),
    **{f"Intel macOS {n}": ("x86_64-apple-darwin", f"{n}.0") for n in range(12, 16)},
    **{f"Apple silicon macOS {n}": ("aarch64-apple-darwin", f"{n}.0") for n in range(12, 16)},
}


def resolve(lines, constraints, python, platform, macos):
    """The versions that would be installed, or None."""
    with tempfile.NamedTemporaryFile("w", suffix=".txt") as limits:
        Path(limits.name).write_text(constraints)
        command = ["uv", "pip", "compile", "-", "-c", limits.name, "--only-binary=:all:"]
        command += ["--python-version", python, "--python-platform", platform]
        for mode in (["--offline"], []):  # uv's cache answers most questions, and far sooner
            done = subprocess.run(
                [*command, "--no-header", "--no-annotate", *mode],
                input="\n".join(lines),
                env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": macos or "15.0"},
                capture_output=True,
                text=True,
                timeout=600,
            )
            words = " ".join(done.stderr.split())
            if not done.returncode:
                return done.stdout.split()
            if "No solution" in words and "network was disabled" not in words:
                return None
    raise SystemExit(done.stderr)


def outcome(pins, ranges, *machine):
    installed = []

    def install(lines, constraints):
        if versions := resolve(lines, constraints, *machine):
            installed[:] = versions
        return bool(versions)

    if install(pins.splitlines(), ""):
        return "as pinned"
    if (left_out := choose_wheels(pins, ranges, install)) is None:
        return "NO SELF-CHECK"
    others = [version for version in installed if version not in pins.split()]
    return f"left out: {' '.join(left_out) or '-'}; other versions: {' '.join(others) or '-'}"


if __name__ == "__main__":
    bundle = build(only="slack")
    pins, ranges = requirements(bundle).decode(), json.loads(libraries(bundle))
    for system, target in SYSTEMS.items():
        for python in PYTHONS if "".join(sys.argv[1:]) in system else []:
            print(f"{system}, {python}: {outcome(pins, ranges, python, *target)}", flush=True)
