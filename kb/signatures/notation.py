"""The punctuation that changes what a phrase says: signs, decimal points and comparisons.

Folding drops all punctuation, which finds a phrase fast however it was typed. A line so found is
then folded again with these marks kept as words, and must agree with the phrase in them.
"""

import re
from ipaddress import ip_address
from typing import NamedTuple
from unicodedata import normalize

from kb.signatures.folding import fold

_SPELLINGS = str.maketrans({"−": "-", "–": "-", "≥": ">=", "≤": "<=", "≠": "!="})
_MARK = re.compile(
    r"(?=[-.<>!=+])(?:(?P<arrow>[-=]>|<<+|>>+)"
    # -9 and 1e-5, but not rank-9
    r"|(?P<minus>(?:(?<![A-Za-z0-9_*-])|(?<=\d[eE]))-(?=\.?[\d*]))"
    # 1.5, 8.0.RC2, 8.0.* and .5, but not "error 5.Please retry"
    r"|(?P<point>(?<=\d)\.(?=[\d*]|(?i:rc|post|dev|alpha|beta|spc|[abt])[\d*])"
    r"|(?<=[ =(*-])\.(?=\d))"
    r"|(?P<le><=)|(?P<ge>>=)|(?P<ne>!=)|(?P<eq>==?)|(?P<lt><)|(?P<gt>>)|(?P<plus>(?<=\w)\+\+))"
)
_BRACKETS = re.compile(r"<(?=[^\s=])([^<>]{1,200})(?<=[^\s=-])>(?![=\d])")  # <module>, set<int>
_WORD_CHARACTER = re.compile(r"\w", re.ASCII)
_SIGNIFICANT = re.compile(r"[\d<>=≥≤≠＜＞＝]|\+\+|-\*")
_MARKS = {f"_{name}_": name for name in _MARK.groupindex}
_NO_MARKS: set[str] = set()
_INEQUALITIES = frozenset({"le", "ge", "ne", "lt", "gt"})

_FOUR_PARTS = re.compile(r"(?<![\w.])\d{1,3}(?:\.\d{1,3}){3}(?!\.?\w)")
_BEFORE_VERSION = re.compile(
    r"(?i)(?:(?:version|firmware|driver|release|toolkit|\bver|\bfw|版本|固件|驱动)"
    r"(?:\W{1,3}is|号|为|是){0,2}\W{0,4}|[<>=~!]= ?)$"
)
_BEFORE_ADDRESS = re.compile(
    r"(?i)(?:(?:(?<![a-z])ip|addr|address|host|peer|server|gateway|netmask|地址)\W{0,4}"
    r"|(?:connect\w*|bind|listen\w*|route) (?:to|on|with) \W?|://|@)$"
)
_AFTER_ADDRESS = re.compile(r":[\d*]|/\d| port\b")
_KEPT_POINT = "\u2024"  # no mask takes it for a point, and normalising makes it one again


def keep_versions(text: str) -> str:
    """Hides `firmware 7.0.1.1` from the mask of addresses. In doubt the number is literal."""
    return _FOUR_PARTS.sub(
        lambda found: found[0] if _is_address(found) else found[0].replace(".", _KEPT_POINT), text
    )


def has_notation(text: str) -> bool:
    return bool(_SIGNIFICANT.search(text))


class Marked(NamedTuple):
    """Folded words, with the marks between them by the offset of the space that they stood at."""

    text: str
    marks: dict[int, set[str]]


class _Piece(NamedTuple):
    words: str  # without the space at an end where a gap may be the rest of a word
    typed: dict[int, set[str]]  # by offset in `words`, for each of its spaces
    follows_gap: bool


class MarkedPhrase:
    def __init__(self, masked: str) -> None:
        parts = _marked(_BRACKETS.sub(r" \1 ", masked).removeprefix("> ")).split("*")
        self._pieces: list[_Piece] = []
        for number, part in enumerate(parts):
            text, marks = _folded(part)
            start = int(number > 0 and bool(_WORD_CHARACTER.match(part)))
            ends_open = number < len(parts) - 1 and bool(_WORD_CHARACTER.match(part[-1:]))
            words = text[start : len(text) - ends_open]
            typed = {at: marks.get(at + start, set()) for at, c in enumerate(words) if c == " "}
            if marks or words.strip():
                self._pieces.append(_Piece(words, typed, number > 0))

    def is_in(self, line: str) -> bool:
        # In a log `*` is only a character.
        said, position = _folded(_marked(line.replace("*", " ").replace("\n", " "))), 0
        for piece in self._pieces:
            found = said.text.find(piece.words, position)
            while found >= 0 and not _agrees(piece, said, found):
                found = said.text.find(piece.words, found + 1)
            if found < 0:
                return False
            position = found + len(piece.words) - piece.words.endswith(" ")
        return True


def _agrees(piece: _Piece, said: Marked, start: int) -> bool:
    for offset, typed in piece.typed.items():
        printed = said.marks.get(start + offset, _NO_MARKS)
        if typed == printed:
            continue
        if typed - {"eq"} - printed or (printed - typed) & _binding(piece, offset):
            return False
        if "eq" in typed - printed and printed & _INEQUALITIES:
            return False
    return True


def _binding(piece: _Piece, offset: int) -> set[str]:
    """An operator that the phrase leaves out may be there. These marks may not."""
    if offset == 0 and not piece.words[1:2].isdigit():
        return _NO_MARKS
    # At its end a sign is the next number's, and after a gap it may be what the gap stands for.
    if offset == len(piece.words) - 1 or (offset == 0 and piece.follows_gap):
        return {"point"}
    return {"point", "minus"}


def _folded(marked: str) -> Marked:
    words: list[str] = []
    marks: dict[int, set[str]] = {}
    offset = 0
    for word in fold(marked).decode().split():
        if word in _MARKS:
            marks.setdefault(offset, set()).add(_MARKS[word])
        else:
            words.append(word)
            offset += len(word) + 1
    return Marked(" ".join(["", *words, ""]), marks)


def _marked(text: str) -> str:
    if not text.isascii():
        text = normalize("NFKC", text.translate(_SPELLINGS))
    return _MARK.sub(lambda mark: " " if mark["arrow"] else f" _{mark.lastgroup}_ ", text)


def _is_address(found: re.Match[str]) -> bool:
    before = found.string[max(0, found.start() - 40) : found.start()]
    try:
        address = ip_address(found[0])
    except ValueError:
        return False
    if _AFTER_ADDRESS.match(found.string, found.end()) or _BEFORE_ADDRESS.search(before):
        return True
    # No product is at its hundredth major release.
    return not _BEFORE_VERSION.search(before) and (address.is_private or address.packed[0] >= 100)
