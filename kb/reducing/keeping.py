"""The rows that are held of one log, each with how much the answer may rest on it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import compress
from typing import NamedTuple

from kb.logs.log_file import Kept, LogFile
from kb.reducing.rows import Batch, Row
from kb.reducing.thresholds import CROWDED, IN_A_CROWD, MAX_STRETCH_BYTES

ROW_COST = 16  # bytes beside a row's text, as it is sent


class Need(IntEnum):
    """Where room runs out, rows go from the last of these up."""

    PHRASE = 0  # without it a case that is ruled out might hold
    ENDING = 1
    ERROR = 2
    NEAR = 3
    AROUND = 4
    SPARE = 5


class Quota:
    """How many distinct things each file keeps: few, once the job has shown a flood of them."""

    def __init__(self, usual: int) -> None:
        self._usual = usual
        self._seen: set[int] = set()

    @property
    def size(self) -> int:
        return IN_A_CROWD if len(self._seen) > CROWDED else self._usual

    def spend(self, things: Iterable[bytes]) -> None:
        if len(self._seen) <= CROWDED:
            self._seen.update(map(hash, things))


Reach = Sequence[tuple[Need, int, int]]  # rows before and after, the widest first


class Stretch(NamedTuple):
    """A row with its surroundings."""

    centre: int  # a position, as `start` is
    reach: Reach
    start: int
    rows: list[bytes]
    numbers: Sequence[int]
    ends_of_line: list[Row]

    @classmethod
    def around(cls, batch: Batch, index: int, reach: Reach) -> "Stretch":
        for _need, before, after in reach:
            span = slice(max(0, index - before), index + after + 1)
            rows = batch.rows[span]
            if before + after <= 16 or sum(map(len, rows)) <= MAX_STRETCH_BYTES * 4:
                break
        base, ends = batch.base, batch.ends_of_line(index)
        return cls(base + index, reach, base + span.start, rows, batch.numbers[span], ends)


@dataclass(frozen=True)
class Selection:
    name: str
    length: int
    positions: list[int]
    numbers: list[int]
    rows: list[bytes]
    needs: list[int]
    counts: Mapping[int, int]  # by position
    is_partial: bool = False

    @classmethod
    def of(
        cls, name: str, length: int, stretches: Iterable[Stretch], counts: Mapping[int, int]
    ) -> "Selection":
        rows: dict[int, bytes] = {}
        numbers: dict[int, int] = {}
        spans: list[set[int]] = [set() for _ in Need]
        for centre, reach, start, own_rows, own_numbers, ends_of_line in stretches:
            places = range(start, start + len(own_rows))
            rows.update(zip(places, own_rows, strict=True))
            numbers.update(zip(places, own_numbers, strict=True))
            for need, before, after in reach:
                spans[need].update(range(centre - before, centre + after + 1))
            for position, number, row in ends_of_line:
                rows[position], numbers[position] = row, number
                spans[reach[-1][0]].add(position)
        needs: dict[int, int] = {}
        for need in reversed(Need):
            needs.update(dict.fromkeys(spans[need], need.value))
        positions = sorted(rows)
        return cls(
            name,
            length,
            positions,
            list(map(numbers.__getitem__, positions)),
            list(map(rows.__getitem__, positions)),
            list(map(needs.__getitem__, positions)),
            counts,
        )

    def sizes(self) -> list[int]:
        """In bytes, by need."""
        sizes = [0] * len(Need)
        for need, row in zip(self.needs, self.rows, strict=True):
            sizes[need] += len(row) + ROW_COST
        return sizes

    def cut(self, need: Need, room: int) -> "Selection":
        """With so many bytes of the rows of this need, taken from both ends in turn."""
        chosen = [index for index, each in enumerate(self.needs) if each == need]
        stays = [each != need for each in self.needs]
        for turn in range(len(chosen)):
            index = chosen[turn // 2 if turn % 2 else -1 - turn // 2]
            if (room := room - len(self.rows[index]) - ROW_COST) < 0:
                break
            stays[index] = True
        return replace(
            self,
            positions=list(compress(self.positions, stays)),
            numbers=list(compress(self.numbers, stays)),
            rows=list(compress(self.rows, stays)),
            needs=list(compress(self.needs, stays)),
            is_partial=self.is_partial or (need <= Need.ERROR and room < 0),
        )

    def as_log(self) -> LogFile:
        counts = {
            row: self.counts[each] for row, each in enumerate(self.positions) if each in self.counts
        }
        positions, numbers = self.positions or [0], self.numbers or [1]
        kept = Kept(numbers, positions, self.length, counts, self.is_partial)
        return LogFile(b"\n".join(self.rows).decode(), self.name, kept)
