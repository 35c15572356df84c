"""An upload read into memory, so that it can be fingerprinted and sent to another machine."""

import io
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from autograder.errors import UploadError
from autograder.files import digest
from autograder.upload.unpack import MAX_SOURCE_BYTES, Entry, Upload

_TOO_LARGE = f"The upload's files are over {MAX_SOURCE_BYTES >> 20} MB. Upload only your own."


@dataclass(frozen=True)
class Snapshot:
    """Stands in for the Upload, refusals included."""

    entries: list[Entry]
    refusal: str
    digest: str

    def __call__(self) -> list[Entry]:
        if self.refusal:
            raise UploadError(self.refusal)
        return self.entries

    @classmethod
    def of(cls, upload: Upload, is_read: Callable[[Entry], bool]) -> "Snapshot":
        """Files that grading does not read keep only their names."""
        try:
            entries = upload()
        except UploadError as error:
            return cls([], str(error), digest(str(error)))
        if sum(entry.size for entry in entries if is_read(entry)) > MAX_SOURCE_BYTES:
            return cls([], _TOO_LARGE, digest(_TOO_LARGE))
        held: list[Entry] = []
        parts: list[str | bytes] = []
        for entry in entries:
            data, complaint = _content(entry) if is_read(entry) else (b"", "")
            held.append(replace(entry, open=partial(_reopen, data, complaint)))
            parts += [str(entry.path), data, complaint]
        return cls(held, "", digest(*parts))


def _content(entry: Entry) -> tuple[bytes, str]:
    try:
        return entry.read(), ""
    except UploadError as error:
        return b"", str(error)


def _reopen(data: bytes, complaint: str) -> io.BytesIO:
    if complaint:
        raise UploadError(complaint)
    return io.BytesIO(data)
