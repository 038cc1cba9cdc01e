"""What someone asks."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import IO

from kb.intake import LogFile, Skipped, read_paste, read_uploads
from kb.matching import DEFAULT_LIMIT


@dataclass(frozen=True)
class Question:
    text: str = ""  # what was typed or pasted: a log, an error code or words
    files: Sequence[LogFile] = ()
    skipped: Sequence[Skipped] = ()  # files that came along and could not be read
    stated: Mapping[str, str] = field(default_factory=dict)  # versions that override the log's
    limit: int = DEFAULT_LIMIT

    @classmethod
    def read(cls, text: str, uploads: Sequence[tuple[str, IO[bytes]]] = ()) -> "Question":
        """From what arrived, within the limits. Anything else is a `LogRefusedError`."""
        if not uploads:
            return cls(read_paste(text).text)
        if text.strip():
            # As one more file it shares their limit, and is answered though none can be read.
            uploads = [("", io.BytesIO(read_paste(text).text.encode())), *uploads]
        files = read_uploads(uploads)
        return cls(files=files.logs, skipped=files.skipped)

    def unnamed_if_alone(self) -> "Question":
        """So that one log has one answer, however it was sent."""
        if len(self.files) == 1 and not self.text and not self.skipped:
            return replace(self, files=[replace(self.files[0], name="")])
        return self

    @property
    def logs(self) -> list[LogFile]:
        return [LogFile(self.text), *self.files] if self.text else list(self.files)
