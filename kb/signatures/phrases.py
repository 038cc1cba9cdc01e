"""A curator's phrase, and where a log has it."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice
from unicodedata import normalize

from kb.signatures import formats
from kb.signatures.folding import fold
from kb.signatures.log import Log
from kb.signatures.masks import mask_phrase
from kb.signatures.messages import Message, Severity, strip_prefix

MAX_GAP = 300  # folded characters that a `*` may stand for
_MAX_TRIES = 2000
_QUOTE = re.compile("['\"]")
_CLOSED_NAME = re.compile(r"['\"`‘“]([\w.]{1,200})['\"`’”]")  # 'torch_npu'
_WORD_START = re.compile(r"[A-Za-z0-9_]")
_WORD_END = re.compile(r"[A-Za-z0-9_]$")

# The folded stretches between its gaps. Each begins and ends with a space, except where `*`
# touches a word, as in `aclnn*`: the gap may then be the rest of that word.
Pieces = tuple[str, ...]


def parse_phrase(text: str) -> Pieces:
    """Empty if it has no word. Times, process ids and addresses in it are gaps too."""
    prefix, message = strip_prefix(text)
    # A line pasted whole has a prefix that other runs lack; "[drv api]" is part of the message.
    if message and (formats.TIME_OF_DAY.search(prefix) or formats.RANK.search(prefix)):
        text = message
    parts = mask_phrase(normalize("NFC", text).replace("＊", "*")).split("*")
    pieces = []
    for position, part in enumerate(parts):
        piece = fold(part).decode()
        if position > 0 and _WORD_START.match(part):
            piece = piece.lstrip()
        if position < len(parts) - 1 and _WORD_END.search(part):
            piece = piece.rstrip()
        if piece.strip():
            pieces.append(piece)
    return tuple(pieces)


def find_phrase(log: Log, text: str, parsed: Pieces | None = None) -> int | None:
    """The index of the first line with it. A source listing quotes what it did not print."""
    pieces = [piece.encode() for piece in parsed or parse_phrase(text)]
    if not pieces:
        return None
    if len(pieces) > 1 and not all(piece in log.folded for piece in pieces):
        return None
    # The rarest piece bounds the tries in a log that has the others on every line.
    pivot = min(pieces, key=log.folded.count) if len(pieces) > 1 else pieces[0]
    tried, in_source = -1, None
    for offset in islice(_places(log.folded, pivot), _MAX_TRIES):
        index = log.index_at(offset + pivot.startswith(b" "))
        if index == tried:
            continue
        tried = index
        if len(pieces) > 1 and not _line_has(log, index, pieces):
            continue
        line = log.line(index)
        if any(_is_only_a_start(name, line) for name in _CLOSED_NAME.findall(text)):
            continue
        if formats.SOURCE.match(strip_prefix(line)[1]) and not _was_run(log, index):
            in_source = index if in_source is None else in_source
        elif not formats.LISTING.match(line):
            return index
    # A paste may be cut off between the `raise` in a traceback and the message that it printed.
    if in_source is None or any(_is_raised_after(each, in_source) for each in log.complaints):
        return None
    return in_source


def _is_only_a_start(name: str, line: str) -> bool:
    """A name that a phrase quotes is whole: 'vllm' is not 'vllm.lora', though they fold alike."""
    ends = re.findall(rf"(?<=['\"`‘“]){re.escape(name)}(\.\w|\W|$)", line, re.IGNORECASE)
    return bool(ends) and all(len(end) == 2 for end in ends)


def _was_run(log: Log, index: int) -> bool:
    """A frame's own statement did run, though a message in its quotes may not have been printed."""
    return log.follows_frame(index) and not _QUOTE.search(log.line(index))


def _is_raised_after(message: Message, index: int) -> bool:
    return message.index > index and message.severity is Severity.RAISED


def _places(text: bytes, piece: bytes, start: int = 0, end: int | None = None) -> Iterator[int]:
    while (start := text.find(piece, start, end)) >= 0:
        yield start
        start += 1


def _line_has(log: Log, index: int, pieces: list[bytes]) -> bool:
    start, end = log.folded_span(index)
    ends = [at + len(pieces[0]) for at in _places(log.folded, pieces[0], start, end)]
    for piece in pieces[1:]:
        reached = []
        for at in _places(log.folded, piece, start, end):
            # Two pieces may share the one space between them.
            nearest = bisect_right(ends, at + piece.startswith(b" ")) - 1
            if nearest >= 0 and at - ends[nearest] <= MAX_GAP:
                reached.append(at + len(piece))
        ends = reached
    return bool(ends)
