"""Pastes as log text."""

from django.utils.translation import gettext as _

from kb.intake.limits import LogRefusedError, check_size
from kb.logs.log_file import LogFile
from kb.logs.text import is_binary, without_holes


def read_paste(text: str) -> LogFile:
    """Check a log that arrived as text."""
    # JSON can carry half a surrogate pair, which no database or response could then encode.
    data = text.encode(errors="replace")
    check_size(len(data))
    if not text or text.isspace():
        raise LogRefusedError(_("The log is empty. Paste the error or choose a file."))
    text = without_holes(data.decode())
    if not text or is_binary(text):
        raise LogRefusedError(_("This is binary data, not a text log."))
    return LogFile.of(text.replace("\0", " "))
