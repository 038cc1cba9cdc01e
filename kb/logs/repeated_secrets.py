"""A secret that a log names once, in its settings, and repeats with no name, in an error."""

import re
from collections.abc import Iterable
from itertools import islice

from kb.logs.redaction import secrets_in

_READ_WHOLE = 16_000  # characters
_READ_IN_ALL = 1_000_000  # settings are printed at a log's start
_MAX_MENTIONS = 100
_MENTION = re.compile(
    r"(?:pass|pwd|secret|token(?!s|iz)|api.?key|_key|密码|密钥)[^\n]{0,200}", re.IGNORECASE
)
# A word, a number or a version would take its harmless namesakes with it.
_DISTINCTIVE = re.compile(r"(?=.*[A-Za-z])(?=.*[\d@#$%!&*])(?!v?\d+\.\d)[!-~]{6,200}")


class RepeatedSecrets:
    def __init__(self, texts: Iterable[str]) -> None:
        listed = list(texts)
        if sum(map(len, listed)) > _READ_WHOLE:
            starts = (text[: _READ_IN_ALL // len(listed)] for text in listed)
            lines = (_line(found) for text in starts for found in _MENTION.finditer(text))
            listed = list(dict.fromkeys(islice(lines, _MAX_MENTIONS)))
        values = {each for text in listed for each in secrets_in(text)}
        values = set(filter(_DISTINCTIVE.fullmatch, values))
        choices = "|".join(map(re.escape, sorted(values, key=len, reverse=True)))
        self._pattern = re.compile(rf"(?<![A-Za-z0-9])(?:{choices})(?![A-Za-z0-9])")
        self._is_empty = not values

    def removed_from(self, text: str) -> str:
        return text if self._is_empty else self._pattern.sub("<secret>", text)


def _line(found: re.Match[str]) -> str:
    before = found.string[max(0, found.start() - 80) : found.start()]
    return before.rpartition("\n")[2] + found[0]
