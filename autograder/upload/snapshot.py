"""An upload read into memory, so that it can be fingerprinted and sent to another machine."""

import io
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from autograder.errors import UploadError
from autograder.files import digest
from autograder.upload.unpack import MAX_SOURCE_BYTES, Entry, Upload

Selection = Callable[[list[Entry]], list[Entry]]
_UNREAD = b"", ""
_TOO_LARGE = f"The upload's files are over {MAX_SOURCE_BYTES >> 20} MB. Upload only your own."


@dataclass(frozen=True)
class Snapshot:
    """Stands in for the Upload, refusals included."""

    entries: list[Entry]
    refusal: str
    digest: str  # of the files' names, and of the code
    data_digest: str = ""

    def __call__(self) -> list[Entry]:
        if self.refusal:
            raise UploadError(self.refusal)
        return self.entries

    @classmethod
    def of(cls, upload: Upload, code_among: Selection, data_among: Selection) -> "Snapshot":
        """Files that grading does not read keep only their names."""
        try:
            entries = upload()
        except UploadError as error:
            return cls([], str(error), digest(str(error)))
        if sum(entry.size for entry in code_among(entries)) > MAX_SOURCE_BYTES:
            return cls([], _TOO_LARGE, digest(_TOO_LARGE))
        code = {entry.path: _content(entry) for entry in code_among(entries)}
        data = {e.path: _content(e) for e in data_among(entries) if e.path not in code}
        contents = code | data
        held = [replace(e, open=partial(_reopen, *contents.get(e.path, _UNREAD))) for e in entries]
        parts = (part for e in entries for part in (str(e.path), *code.get(e.path, _UNREAD)))
        data_parts = (part for path, content in data.items() for part in (str(path), *content))
        return cls(held, "", digest(*parts), digest(*data_parts))


def _content(entry: Entry) -> tuple[bytes, str]:
    try:
        return entry.read(), ""
    except UploadError as error:
        return b"", str(error)


def _reopen(data: bytes, complaint: str) -> io.BytesIO:
    if complaint:
        raise UploadError(complaint)
    return io.BytesIO(data)
