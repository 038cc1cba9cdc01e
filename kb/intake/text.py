"""Bytes and pastes as log text."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from kb.intake.limits import LogRefusedError, check_size

# Control characters that no terminal output has; compressed data is one tenth of these.
_UNPRINTABLE = bytes(set(range(1, 32)) - set(b"\a\b\t\n\v\f\r\x1b"))


@dataclass(frozen=True)
class LogFile:
    """One log; a paste has no name."""

    text: str
    name: str = ""

    @classmethod
    def of(cls, text: str, name: str = "") -> "LogFile":
        """A lone carriage return redraws a progress bar, unless the file has no other line end."""
        return cls(text if "\n" in text else text.replace("\r", "\n"), name)


def is_binary(text: str) -> bool:
    """A crash can leave NUL bytes in a real log, so it takes a good share of them."""
    data = text.encode(errors="replace")
    unprintable = len(data) - len(data.translate(None, _UNPRINTABLE))
    return unprintable > 0.03 * len(text) + 1 or data.count(0) > 0.25 * len(text)


def read_paste(text: str) -> LogFile:
    """Check a log that arrived as text."""
    # JSON can carry half a surrogate pair, which no database or response could then encode.
    data = text.encode(errors="replace")
    check_size(len(data))
    if not text or text.isspace():
        raise LogRefusedError(_("The log is empty. Paste the error or choose a file."))
    if is_binary(text):
        raise LogRefusedError(_("This is binary data, not a text log."))
    return LogFile.of(data.decode())
