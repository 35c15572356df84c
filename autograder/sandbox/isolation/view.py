"""The part of the file system that student code may read."""

from collections.abc import Iterator
from pathlib import Path


class View:
    """The `readable` trees, less the `hidden` paths inside them.

    The kernel can only be told what to allow, so a folder that holds something hidden is
    replaced by its other entries.
    """

    def __init__(self, readable: list[str], hidden: list[str]) -> None:
        self.hidden = [Path(path) for path in hidden]
        real = {Path(path).resolve() for path in readable} - set(self.hidden)
        self.roots = sorted(path for path in real if not real.intersection(path.parents))
        # Other names for the same places, such as /lib for /usr/lib.
        self.aliases = {p: p.resolve() for p in map(Path, readable) if p != p.resolve()}
        self.split: list[Path] = []  # folders that may be listed, but not read as a whole
        self.trees = [tree for root in self.roots for tree in self._without_hidden(root)]

    def _without_hidden(self, path: Path) -> Iterator[Path]:
        if not any(path in secret.parents for secret in self.hidden):
            yield path
            return
        self.split.append(path)
        for entry in path.iterdir():
            if entry.is_symlink():
                self.aliases[entry] = entry.resolve()
            elif entry not in self.hidden:
                yield from self._without_hidden(entry)
