"""From the boxes that the models found to a log: rows, their spaces, and wrapped lines joined."""

import cmath
import math
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import fmean, median
from typing import Any

from kb.logs.log_file import LogFile
from kb.logs.pictures.glyphs import Glyph, doubted, is_blurred, merged
from kb.logs.pictures.words import had_space

Row = list[Glyph]

_LEAST_CONFIDENCE = 0.6  # below it a box is an icon, a cursor or a rule
# These are in cells, the width of a terminal's character.
_SPACE_GAP = 1.7
_SAME_PLACE = 0.6
_NARROW = frozenset("il.,:;'|!tfrj()[]")
_MIN_WRAP_COLUMNS = 40
_LINE_START = re.compile(
    r"\[?\d{4}[-/]\d\d[-/]\d\d|\[?[IWEF]\d{4} |Traceback \(|File \"|[\w.]+(?:Error|Exception): "
    r"|\[?(?:ERROR|WARN(?:ING)?|INFO|DEBUG|CRITICAL|FATAL)\b|\[rank\d|\(\w+ pid=|\S+@\S+.*[#$] "
)
_FINISHED = re.compile(r"[.。!?:)\]'\"]$")
_NEW_SENTENCE = re.compile(r"[A-Z][a-z]+\b")
# The model takes O and 0 for each other, but a word's other characters tell.
_ZERO_IN_WORD = re.compile(r"\b[A-Z]+0[A-Z]+\b|\bINF0\b|\b0[A-Z][A-Za-z]{2,}")
_O_IN_NUMBER = re.compile(r"(?<=\d)[Oo]+(?=\d)|(?<=[A-Z])O+(?=0\d\d)|\bO(?=x[0-9a-f]+\b)")


@dataclass(frozen=True)
class _Box:
    glyphs: Row
    y: float
    height: float


def as_log(found: Sequence[Mapping[str, Any]]) -> LogFile:
    """Its `second_reading` has the same lines, with each doubtful number read the other way."""
    boxes = list(_boxes(found))
    if not boxes:
        return LogFile("", second_reading="")
    cell = _cell_width(boxes)
    is_grid = _is_monospaced(boxes, cell)
    rows = [_spaced(row, cell) if is_grid else row for row in _rows(boxes, cell)]
    if is_blurred([glyph for row in rows for glyph in row]):
        rows = [list(map(doubted, row)) for row in rows]
    lines, rivals = zip(*map(_both_readings, _lines(rows, cell)), strict=True)
    return LogFile("\n".join(lines), second_reading="\n".join(rivals))


def _boxes(found: Sequence[Mapping[str, Any]]) -> Iterator[_Box]:
    """In coordinates that undo the tilt of a photograph."""
    tops = [complex(*each["corners"][1]) - complex(*each["corners"][0]) for each in found]
    turn = cmath.rect(1, -cmath.phase(sum(tops)))
    for each in found:
        top_left, top_right, low_right, low_left = (complex(*xy) * turn for xy in each["corners"])
        left, right = (top_left + low_left) / 2, (top_right + low_right) / 2
        glyphs = merged(each["readings"], left.real, right.real)
        if glyphs and fmean(glyph.confidence for glyph in glyphs) >= _LEAST_CONFIDENCE:
            yield _Box(glyphs, (left + right).imag / 2, abs(low_left - top_left))


def _cell_width(boxes: Sequence[_Box]) -> float:
    """Over five characters, as the model places each only to within a third of a cell."""
    runs = (box.glyphs[at : at + 5] for box in boxes for at in range(len(box.glyphs) - 4))
    widths = [
        (run[-1].x - run[0].x) / sum(map(_advance, run, run[1:]))
        for run in runs
        if not any(each.follows_space for each in run[1:])
    ]
    return max(1.0, median(widths or [box.height / 2.5 for box in boxes]))


def _is_monospaced(boxes: Sequence[_Box], cell: float) -> bool:
    widths = [
        (after.x - before.x) / 2
        for box in boxes
        for before, glyph, after in zip(box.glyphs, box.glyphs[1:], box.glyphs[2:], strict=False)
        if glyph.text in _NARROW and not glyph.follows_space and not after.follows_space
    ]
    return bool(widths) and median(widths) > 0.93 * cell


def _rows(boxes: Sequence[_Box], cell: float) -> Iterator[Row]:
    reach = 0.4 * median(box.height for box in boxes)
    groups: list[list[_Box]] = []
    for box in sorted(boxes, key=lambda box: box.y):
        if groups and box.y - fmean(each.y for each in groups[-1]) < reach:
            groups[-1].append(box)
        else:
            groups.append([box])
    for group in groups:
        row: Row = []
        for box in sorted(group, key=lambda box: box.glyphs[0].x):
            # Neighbouring boxes overlap, and then both have the character between them.
            new = [
                each for each in box.glyphs if not row or each.x > row[-1].x + _SAME_PLACE * cell
            ]
            if row and new:
                new[0] = replace(new[0], follows_space=_gap(row[-1], new[0], cell) > 1.5)
            row += new
        yield row


def _spaced(row: Row, cell: float) -> Row:
    return row[:1] + [
        replace(glyph, follows_space=True) if _gap(before, glyph, cell) > _SPACE_GAP else glyph
        for before, glyph in pairwise(row)
    ]


def _lines(rows: Sequence[Row], cell: float) -> Iterator[Row]:
    """A terminal breaks a line at its last column, in mid-word too."""
    left, right = min(_start(row, cell) for row in rows), max(_end(row, cell) for row in rows)
    full = sum(right - _end(row, cell) < 0.7 * cell for row in rows)
    may_wrap = right - left >= _MIN_WRAP_COLUMNS * cell
    line: Row = []
    for row in rows:
        indent = (_start(row, cell) - left) / cell
        # The cells that are blank around the break
        blank = indent + (right - _end(line, cell)) / cell if line else math.inf
        if may_wrap and blank < 2.5 and _continues(_text(line).strip(), _text(row), full > 1):
            # With few full rows, the last column may be one further than any of them reaches.
            is_spaced = blank > 0.65 or (full < 3 and had_space(_text(line), _text(row).strip()))
            is_spaced = is_spaced and _cells(row[0]) == 1
            line += [replace(row[0], follows_space=is_spaced), *row[1:]]
            continue
        if line:
            yield line
        # Tracebacks are told by their indentation.
        margin = " " * round(indent) if indent > 1.4 else ""
        line = [Glyph(margin, margin, 0, 1, False), replace(row[0], follows_space=False), *row[1:]]
    yield line


def _continues(line: str, row: str, are_others_full: bool) -> bool:
    """The longest line of a picture reaches the edge too, and need not be wrapped."""
    row = _respelt(row.strip())
    if _LINE_START.match(row) or row[:6] == line[:6]:
        return False
    return are_others_full or not (_FINISHED.search(line) or _NEW_SENTENCE.match(row))


def _both_readings(line: Row) -> tuple[str, str]:
    """They differ only in words that hold a number."""
    text, other = _respelt(_text(line)), _respelt(_text(line, "rival"))
    pairs = zip(text.split(" "), other.split(" "), strict=True)
    return text, " ".join(
        rival if any(map(str.isdecimal, word)) or not any(map(str.isalpha, rival)) else word
        for word, rival in pairs
    )


def _text(row: Row, field: str = "text") -> str:
    return "".join(" " * each.follows_space + getattr(each, field) for each in row)


def _respelt(line: str) -> str:
    line = _ZERO_IN_WORD.sub(lambda found: found[0].replace("0", "O"), line)
    return _O_IN_NUMBER.sub(lambda found: "0" * len(found[0]), line)


def _cells(glyph: Glyph) -> int:
    return 2 if glyph.text and unicodedata.east_asian_width(glyph.text[0]) in "WF" else 1


def _advance(before: Glyph, after: Glyph) -> float:
    return (_cells(before) + _cells(after)) / 2


def _gap(before: Glyph, after: Glyph, cell: float) -> float:
    """1 for neighbours, and 2 across a space."""
    return (after.x - before.x) / cell - _advance(before, after) + 1


def _start(row: Row, cell: float) -> float:
    return row[0].x - _cells(row[0]) * cell / 2


def _end(row: Row, cell: float) -> float:
    return row[-1].x + _cells(row[-1]) * cell / 2
