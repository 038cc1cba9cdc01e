"""Outlines a file piece by piece, since from one release to the next most pieces stay the same.

A cut inside a string or a bracket leaves a piece that does not parse; the file is then read whole.
"""

import ast
import re
import warnings
from collections.abc import Iterator
from hashlib import blake2b
from importlib.util import decode_source

from kb.releases.indexing.outline import Entry, members, outline

UNREADABLE: list[Entry] = [("open", "", ""), ("unreadable", "", "")]

_DEFINITION = re.compile(r"\n\n(?=(?:#.*\n)*+(?:class |def |@))")
_METHOD = re.compile(r"\n\n(?=(?:    #.*\n)*+    (?:def |async def |@))")
_CLASS_LINE = re.compile(r"^class (\w+).*:\n+    \S", re.MULTILINE)
_AT_MARGIN = re.compile(r"\n[^\s#]")
_FAULTS = (SyntaxError, ValueError, LookupError, RecursionError, MemoryError)


class Outliner:
    def __init__(self) -> None:
        self._known: dict[bytes, list[Entry]] = {}

    def of_file(self, source: bytes) -> list[Entry]:
        with warnings.catch_warnings(action="ignore"):
            try:
                text = decode_source(source)
                try:
                    return [each for piece in _DEFINITION.split(text) for each in self._cut(piece)]
                except SyntaxError:
                    return list(outline(ast.parse(text).body))
            except _FAULTS:
                return UNREADABLE

    def _cut(self, piece: str) -> Iterator[Entry]:
        found = _CLASS_LINE.search(piece)
        if not found or _AT_MARGIN.search(piece, found.start()):
            yield from self._outline(piece)
            return
        start = found.end() - 1
        head, *methods = _METHOD.split(piece[start:])
        yield from self._outline(piece[:start] + head)
        for method in methods:
            for kind, owner, value in self._outline(method, is_member=True):
                yield kind, found[1] + owner[1:], value

    def _outline(self, piece: str, *, is_member: bool = False) -> list[Entry]:
        key = blake2b(piece.encode(), digest_size=16).digest()
        if key not in self._known:
            if is_member:
                holder = ast.parse(f"class _:\n{piece}").body[0]
                assert isinstance(holder, ast.ClassDef)
                self._known[key] = list(members(holder.body, "_"))
            else:
                self._known[key] = list(outline(ast.parse(piece).body))
        return self._known[key]
