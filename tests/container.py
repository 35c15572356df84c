"""Gradescope's layout in a throwaway root, with this machine's Python in place of setup.sh's."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from support import Graded, command, write_files

NO_LANDLOCK, NEITHER = "landlock_create_ruleset", "landlock_create_ruleset,unshare"


def _can_mount():
    tool = shutil.which("unshare")
    return tool and os.geteuid() == 0 and subprocess.run([tool, "--mount", "true"]).returncode == 0


needs_root = pytest.mark.skipif(not _can_mount(), reason="a throwaway root needs root's rights")


def lay_out(root, package, submission, metadata=None):
    home = root / "autograder"
    zipfile.ZipFile(package).extractall(home / "source")
    shutil.copy(home / "source" / "run_autograder", home)
    (home / "run_autograder").chmod(0o755)
    write_files(home / "submission", submission)
    (home / "results").mkdir()
    metadata = metadata or {"created_at": "2025-03-01T12:00:00.000000-08:00"}
    (home / "submission_metadata.json").write_text(json.dumps(metadata))
    return home


def run_in_container(root, denied="", uid=0, env=None, arguments=("/autograder/run_autograder",)):
    home = root / "autograder"
    launcher = f'#!/bin/sh\nexec {shlex.join(command(engine="/autograder/source"))} "$@"\n'
    write_files(home, {"venv/bin/autograder": launcher})
    (home / "venv/bin/autograder").chmod(0o755)
    for folder in ("tmp", "var/tmp"):
        (root / folder).mkdir(parents=True, exist_ok=True)
        (root / folder).chmod(0o1777)
    root.chmod(0o755)
    (root / "root").mkdir(mode=0o755 if uid else 0o700)  # the interpreter may live there
    if uid:
        subprocess.run(["chown", "-R", f"{uid}:{uid}", home], check=True)
    script = Path(__file__).with_name("throwaway_root.py")
    done = subprocess.run(
        ["unshare", "--mount", "--pid", "--fork", "--kill-child", sys.executable, script]
        + [root, str(uid), denied, *arguments],
        env={"PATH": "/usr/bin:/bin:/usr/sbin:/sbin", "HOME": "/root"} | (env or {}),
        capture_output=True,
        text=True,
        timeout=200,
    )
    assert done.returncode == 0, done.stderr
    print(done.stderr)  # shown if the test fails
    return Graded.read(home / "results" / "results.json", done.stdout + done.stderr)
