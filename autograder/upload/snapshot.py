"""An upload read into memory, so that it can be fingerprinted and sent to another machine."""

from dataclasses import dataclass, replace
from functools import partial

from autograder.errors import StaffError, UploadError
from autograder.files import digest
from autograder.upload.source_file import is_source
from autograder.upload.submission import MAX_SOURCE_BYTES
from autograder.upload.unpack import Entry, Upload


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
    def of(cls, upload: Upload, whole: bool) -> "Snapshot":
        """Unless `whole`, files other than source code keep only their names."""
        try:
            entries = upload()
        except (UploadError, StaffError, OSError) as error:
            return cls([], str(error), digest(str(error)))
        wanted = {entry.path for entry in entries if whole or is_source(entry)}
        if sum(entry.size for entry in entries if entry.path in wanted) > MAX_SOURCE_BYTES:
            wanted.clear()  # grading refuses it by the sizes alone
        contents = [_content(entry) if entry.path in wanted else (b"", "") for entry in entries]
        held = [replace(e, read=partial(_held, *c)) for e, c in zip(entries, contents, strict=True)]
        parts = (part for e, c in zip(entries, contents, strict=True) for part in (str(e.path), *c))
        return cls(held, "", digest(*parts))


def _content(entry: Entry) -> tuple[bytes, str]:
    try:
        return entry.read(), ""
    except UploadError as error:
        return b"", str(error)


def _held(data: bytes, error: str) -> bytes:
    if error:
        raise UploadError(error)
    return data
