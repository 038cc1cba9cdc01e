"""A stream of text as batches of rows: lines, their redrawings, and parts of very long ones."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, compress, count, repeat

from ahocorasick_rs import BytesAhoCorasick
from propcache import cached_property

from kb.reducing.thresholds import BLOCK, LONG_ROW
from kb.signatures.lines import parts_of_line
from kb.signatures.thresholds import WINDOW_OVERLAP

DIGITS = b"0123456789"
_FEW = 8
MARGIN = 200  # rows on each side of a batch's own, which bounds any row's surroundings

Row = tuple[int, int, bytes]  # its position, its line's number, and its text


@dataclass
class Batch:
    """Each row of a log is among the `own` of exactly one batch."""

    rows: list[bytes]
    numbers: Sequence[int]
    own: range
    base: int  # the position of the first row
    opening: Row | None  # the first row of the line that `rows` begins in

    @cached_property
    def data(self) -> bytes:
        return b"\n".join(self.rows)

    @cached_property
    def forms(self) -> list[bytes]:
        """Each row without its digits."""
        return self.data.translate(None, DIGITS).split(b"\n")

    @cached_property
    def tally(self) -> Counter[bytes]:
        return Counter(self.forms)

    def rows_of(self, forms: Set[bytes], *, only_own: bool = False) -> list[int]:
        present = (
            [each for each in forms if each in self.tally]
            if len(forms) < len(self.tally)
            else [each for each in self.tally if each in forms]
        )
        if (
            len(present) > _FEW // 2
            or sum(map(self.tally.__getitem__, present)) > len(self.rows) // _FEW
        ):
            found = list(compress(count(), map(forms.__contains__, self.forms)))
        else:
            found = sorted(chain.from_iterable(map(self._places, present)))
        if only_own:
            return found[bisect_left(found, self.own.start) : bisect_left(found, self.own.stop)]
        return found

    def rows_with(self, automaton: BytesAhoCorasick) -> Iterator[int]:
        index = counted = 0
        for _pattern, _start, end in automaton.find_matches_as_indexes(self.data):
            index += self.data.count(b"\n", counted, end)
            counted = end
            yield index

    def _places(self, form: bytes) -> Iterator[int]:
        index = -1
        for _ in range(self.tally[form]):
            yield (index := self.forms.index(form, index + 1))

    def ends_of_line(self, index: int) -> list[Row]:
        """A prompt's quotes may stand far from the error that they enclose."""
        number = self.numbers[index]
        first, last = bisect_left(self.numbers, number), bisect_right(self.numbers, number) - 1
        if first == last:
            return []
        ends = [(self.base + each, number, self.rows[each]) for each in (first, last)]
        return [self.opening, *ends] if self.opening and self.opening[1] == number else ends


@lru_cache(maxsize=1024)
def finder_of(text: bytes) -> BytesAhoCorasick:
    """For a single string it is ten times as quick as `in`."""
    return BytesAhoCorasick([text])


def blocks_of(text: str) -> Iterator[str]:
    return (text[start : start + BLOCK] for start in range(0, len(text), BLOCK))


def batches(blocks: Iterable[str]) -> Iterator[Batch]:
    """The last one ends with the log's last row, and has at least `MARGIN` if the log has."""
    rows: list[bytes] = []
    numbers: list[int] = []
    base = start = 0
    opening = None
    for new_rows, new_numbers in _rows(blocks):
        if (end := len(rows) - MARGIN) > start:
            yield Batch(rows, numbers, range(start, end), base, opening)
            cut = max(0, end - MARGIN)
            first = bisect_left(numbers, numbers[cut])
            if not opening or opening[1] != numbers[cut]:
                opening = base + first, numbers[cut], rows[first]
            rows, numbers, base, start = rows[cut:], numbers[cut:], base + cut, end - cut
        rows += new_rows
        numbers += new_numbers
    yield Batch(rows, numbers, range(start, len(rows)), base, opening)


def _rows(blocks: Iterable[str]) -> Iterator[tuple[list[bytes], Iterable[int]]]:
    number = 1
    for text in _whole_lines(blocks):
        data = text.encode(errors="replace")
        has_returns = b"\r" in data
        lines = (data.replace(b"\r\n", b"\n") if has_returns else data).split(b"\n")
        ends_line = not lines[-1]
        if ends_line:
            lines.pop()
        if _has_long_line(data) or (has_returns and data.count(b"\r") > data.count(b"\r\n")):
            parts = list(map(_parts, lines))
            numbers = chain.from_iterable(map(repeat, count(number), map(len, parts)))
            yield list(chain.from_iterable(parts)), numbers
        else:
            yield lines, range(number, number + len(lines))
        number += len(lines) - (not ends_line)


def _whole_lines(blocks: Iterable[str]) -> Iterator[str]:
    """Only a line that is longer than a block is divided, at a redrawing or with an overlap."""
    held: list[str] = []
    size = 0
    for block in blocks:
        held.append(block)
        size += len(block)
        if size < BLOCK // 2:
            continue
        text = "".join(held)
        if end := text.rfind("\n") + 1:
            yield text[:end]
        elif (end := text.rfind("\r", 0, -1) + 1) > 1:
            yield text[: end - 1] + " " * (text[end - 2] == "\r")
        else:
            yield text
            end = len(text) - WINDOW_OVERLAP
        held, size = [text[end:]], len(text) - end
    if size:
        yield "".join(held)


def _has_long_line(data: bytes) -> bool:
    """It may say so of one that is half as long."""
    step = LONG_ROW // 2
    return any(data.find(b"\n", at, at + step) < 0 for at in range(0, len(data) - step, step))


def _parts(line: bytes) -> list[bytes]:
    parts = line.split(b"\r")
    if len(line) <= LONG_ROW or max(map(len, parts)) <= LONG_ROW:
        return parts
    return [
        each
        for part in parts
        for each in (
            [part]
            if len(part) <= LONG_ROW
            else map(str.encode, parts_of_line(part.decode()) or [""])
        )
    ]
