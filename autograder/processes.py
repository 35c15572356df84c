"""Starts another process of the grader's own. Student code never runs in one."""

import os
import subprocess
import sys
from pathlib import Path
from typing import BinaryIO

from autograder.files import ENGINE
from autograder.installation import LIBRARY_SETTINGS

_BOOT = """\
import gc, importlib, sys
gc.set_threshold(50_000)
module, engine_parent, *folders = sys.argv[1:]
sys.path[:] = [*folders, engine_parent] if engine_parent in folders else [engine_parent, *folders]
importlib.import_module("autograder")
sys.path[:] = folders
importlib.import_module(module).serve()
"""


def start_server(module: str, engine_parent: Path = ENGINE.parent) -> "subprocess.Popen[bytes]":
    """Runs `serve()` of an engine module, with pipes to its standard input and output."""
    return subprocess.Popen(
        [sys.executable, "-I", "-c", _BOOT, module, engine_parent, *filter(None, sys.path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | LIBRARY_SETTINGS,
        start_new_session=True,  # Ctrl-C is for the parent, which then ends this one
    )


def take_standard_output() -> BinaryIO:
    """For a server's answers. What the course's code prints then goes to standard error."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    return answers
