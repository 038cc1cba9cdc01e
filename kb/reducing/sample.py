"""The few rows of a batch that are read word by word."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate

from ahocorasick_rs import BytesAhoCorasick
from propcache import cached_property

from kb.reducing.rows import Batch
from kb.signatures.folding import fold, shape
from kb.signatures.lines import plain_text


class Sample:
    def __init__(self, batch: Batch, indexes: Iterable[int], reach: int = 0) -> None:
        chosen = set(indexes)
        for _ in range(reach if len(chosen) < len(batch.rows) else 0):
            chosen |= {*map((1).__add__, chosen), *map((-1).__add__, chosen)}
        self.indexes = sorted(
            chosen - {*range(-reach, 0), *range(len(batch.rows), len(batch.rows) + reach)}
        )
        self.text = b"\n".join(map(batch.rows.__getitem__, self.indexes)).decode()

    @cached_property
    def folded(self) -> bytes:
        return fold(plain_text(self.text).replace("\r", " "))

    @cached_property
    def shapes(self) -> dict[int, bytes]:
        return dict(zip(self.indexes, shape(self.folded).split(b"\n"), strict=False))

    def hits(self, automaton: BytesAhoCorasick, lines: bytes) -> Iterator[tuple[int, int]]:
        """Each pattern's number and the row where it starts. `lines` has one for each row."""
        row = counted = 0
        for pattern, _start, end in automaton.find_matches_as_indexes(lines, overlapping=True):
            row += lines.count(b"\n", counted, end)
            counted = end
            yield pattern, self.indexes[row]

    def hits_across_rows(self, automaton: BytesAhoCorasick) -> Iterator[tuple[int, int]]:
        ends: list[int] = []
        joined = self.folded.replace(b" \n", b"")
        for pattern, start, _end in automaton.find_matches_as_indexes(joined, overlapping=True):
            ends = ends or list(accumulate(map((-1).__add__, map(len, self.folded.split(b"\n")))))
            yield pattern, self.indexes[min(bisect_right(ends, start), len(ends) - 1)]
