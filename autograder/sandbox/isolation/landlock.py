"""Guards files with Landlock (Linux 5.13 and later), as root or as an ordinary user."""

import os
import struct
from pathlib import Path

from autograder.sandbox.isolation import linux
from autograder.sandbox.isolation.view import View

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446  # the same on every architecture
_ASK_VERSION = _PATH_BENEATH = 1
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 2, 4, 8
_RIGHTS_BY_VERSION = {1: 13, 2: 14, 3: 15, 4: 15}  # how many there are; 16 from version 5
_SCOPES, _SCOPES_SINCE = 0b11, 6  # abstract sockets and signals


class Landlock:
    name = "Landlock"
    confines_links = True

    def __init__(self, view: View) -> None:
        version = self._call(_CREATE_RULESET, None, 0, _ASK_VERSION)
        self.confines_signals = version >= _SCOPES_SINCE
        self._everything = (1 << _RIGHTS_BY_VERSION.get(version, 16)) - 1
        self._rules: list[tuple[Path | str, int]] = [
            *((tree, _EXECUTE | _READ_FILE | _READ_DIR * tree.is_dir()) for tree in view.trees),
            *((folder, _READ_DIR) for folder in view.split),
            (os.devnull, _READ_FILE | _WRITE_FILE),
            (os.curdir, self._everything),
        ]

    def enter(self) -> None:
        handled = struct.pack("QQQ", self._everything, 0, _SCOPES * self.confines_signals)
        ruleset = self._call(_CREATE_RULESET, handled, len(handled), 0)
        for path, rights in self._rules:
            opened = os.open(path, os.O_PATH)
            self._call(_ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", rights, opened), 0)
            os.close(opened)
        self._call(_RESTRICT_SELF, ruleset, 0)
        os.close(ruleset)

    def _call(self, *arguments: int | bytes | None) -> int:
        return linux.call("syscall", *arguments, label=self.name)
