"""Refuses a request's body while it arrives, by what parsing it would make.

An escaped log is up to six times its size on the wire, so that size alone would let in a body
that takes a gigabyte to find too large.
"""

import re

from django.conf import settings
from django.core.exceptions import RequestDataTooBig

MAX_JSON_VALUES = 100_000  # each costs some 80 bytes when parsed, and as few as 2 on the wire

_JSON = "application/json"
_FORM = "application/x-www-form-urlencoded"
_ENVELOPE = 2**20  # room for the other fields of a form, and for the headers of its parts
# The most bytes that one byte of log can take: \u001b in JSON, %0D%0A or CRLF for a line break.
_GROWTH = {_JSON: 6, _FORM: 6, "multipart/form-data": 2}
_HEX_AS_ZERO = bytes.maketrans(b"0123456789ABCDEFabcdef", b"0" * 22)
_OBJECT_START = re.compile(rb'\s*\{\s*"')  # {"log": …
_NEXT_OBJECT = re.compile(rb"\}\s*\{")  # between two lines of a JSON Lines log


class TooManyValuesError(RequestDataTooBig):
    pass


class BodyMeter:
    def __init__(self, path: str, content_type: str) -> None:
        kind = content_type.partition(";")[0].strip().lower()
        room = int(settings.FAULTBOOK_MAX_LOG_BYTES)
        self.wire_limit = _GROWTH.get(kind, 1) * room + _ENVELOPE
        # Django keeps a multipart form's files on disk, so there the wire's limit is enough.
        self._room = self.wire_limit if kind == "multipart/form-data" else room + _ENVELOPE
        self._kind = kind
        self._path = path
        self._received = self._unescaped = 0
        self._json: _JsonMeter | None = None

    def add(self, piece: bytes) -> None:
        if not self._received and self._is_json(piece):
            self._json = _JsonMeter()
        self._received += len(piece)
        if self._json:
            self._unescaped += self._json.add(piece)
        elif self._kind == _FORM:
            escapes = piece.translate(_HEX_AS_ZERO).count(b"%00")
            self._unescaped += len(piece) - 2 * escapes - piece.count(b"%0D%0A")
        else:
            self._unescaped += len(piece)
        if self._received > self.wire_limit or self._unescaped > self._room:
            raise RequestDataTooBig

    def _is_json(self, start: bytes) -> bool:
        """`curl -d` calls everything a form, and the API's parsers allow for that."""
        if self._kind == _JSON or "*" in self._kind:
            return True
        if self._kind not in (_FORM, "") or not self._path.startswith("/api/"):
            return False
        takes_bare_logs = self._path.startswith("/api/v1/match/")
        return not takes_bare_logs or bool(_OBJECT_START.match(start))


class _JsonMeter:
    def __init__(self) -> None:
        self._open_escape = b""
        self._is_in_string = False
        self._values = 0
        self._has_ended = False  # no parser reads beyond the first value

    def add(self, piece: bytes) -> int:
        """The fewest bytes that this piece can stand for."""
        text = (self._open_escape + piece).replace(b"\\\\", b"_").replace(b'\\"', b"_")
        self._open_escape = b"\\" if text.endswith(b"\\") else b""
        if not self._has_ended:
            self._count_values(text)
        # \n is one byte, \u4e2d three, and \u001b or half of \ud83d\ude00 at least one.
        short = text.count(b"\\u0") + text.count(b"\\ud") + text.count(b"\\uD")
        return len(text) - text.count(b"\\") - 2 * text.count(b"\\u") - 2 * short

    def _count_values(self, text: bytes) -> None:
        parts = text.split(b'"')
        structure = b'"'.join(parts[self._is_in_string :: 2])
        self._is_in_string ^= len(parts) % 2 == 0
        if end := _NEXT_OBJECT.search(structure):
            structure, self._has_ended = structure[: end.start()], True
        self._values += sum(map(structure.count, b",[{"))
        if self._values > MAX_JSON_VALUES:
            raise TooManyValuesError
