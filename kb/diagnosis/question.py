"""What someone asks."""

import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import IO

from django.utils.translation import gettext as _

from kb.intake import LogFile, LogRefusedError, Skipped, Uploads, read_paste, read_uploads
from kb.matching import DEFAULT_LIMIT

_BASELINE = "baseline/"
_Files = Sequence[tuple[str, IO[bytes]]]


@dataclass(frozen=True)
class Question:
    text: str = ""  # what was typed or pasted: a log, an error code or words
    files: Sequence[LogFile] = ()
    skipped: Sequence[Skipped] = ()  # files that came along and could not be read
    stated: Mapping[str, str] = field(default_factory=dict)  # versions that override the log's
    limit: int = DEFAULT_LIMIT
    baseline: Sequence[LogFile] = ()  # the logs of a good run
    exit_status: int | None = None  # the job's own, where it is known
    reduced_at: datetime | None = None  # a case that changed later had no say in what was kept

    @classmethod
    def read(cls, text: str, uploads: _Files = (), baseline: _Files = ()) -> "Question":
        """From what arrived, within the limits. Anything else is a `LogRefusedError`."""
        if baseline:
            return cls.read(text, uploads).with_baseline(lambda: read_uploads(baseline))
        if not uploads:
            return cls(read_paste(text).text)
        if text.strip():
            # As one more file it shares their limit, and is answered though none can be read.
            uploads = [("", io.BytesIO(read_paste(text).text.encode())), *uploads]
        files = read_uploads(uploads)
        return cls(files=files.logs, skipped=files.skipped)

    def with_baseline(self, read: Callable[[], Uploads]) -> "Question":
        """What is said of its files tells that they are the good run's."""
        try:
            good = read()
        except LogRefusedError as refused:
            refused.args = (_("The baseline cannot be used. %(why)s") % {"why": refused},)
            raise
        skipped = (replace(each, file=_BASELINE + each.file) for each in good.skipped)
        return replace(self, baseline=good.logs, skipped=[*self.skipped, *skipped])

    def unnamed_if_alone(self) -> "Question":
        """So that one log has one answer, however it was sent."""
        if len(self.files) == 1 and not self.text and not self.skipped:
            return replace(self, files=[replace(self.files[0], name="")])
        return self

    @property
    def logs(self) -> list[LogFile]:
        return [LogFile(self.text), *self.files] if self.text else list(self.files)

    @property
    def empty_logs(self) -> list[LogFile]:
        """A rank whose error log is empty is known to have printed no error."""
        names = (each.file for each in self.skipped if each.reason == "empty")
        return [LogFile("", n) for n in names if not (self.baseline and n.startswith(_BASELINE))]
