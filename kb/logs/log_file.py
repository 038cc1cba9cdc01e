"""One log as text: whole, or the lines that a reducer kept of it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from propcache import cached_property


@dataclass(frozen=True)
class Kept:
    """Where the rows of a reduced text stood. A row is a line, or a part of a very long one."""

    numbers: Sequence[int]  # of each row's line
    positions: Sequence[int]  # among all the log's rows, from 0
    length: int  # of the whole log, in lines
    counts: Mapping[int, int] = field(default_factory=dict)  # by row: how often the log has it
    is_partial: bool = False  # a line that rules a case out may be among those left out


@dataclass(frozen=True)
class LogFile:
    """One log; a paste has no name."""

    text: str
    name: str = ""
    kept: Kept | None = None
    second_reading: str | None = None  # of a picture: its doubtful numbers, read the other way

    @classmethod
    def of(cls, text: str, name: str = "") -> "LogFile":
        """A lone carriage return redraws a progress bar, unless the file has no other line end."""
        return cls(text if "\n" in text else text.replace("\r", "\n"), name)

    @cached_property
    def lines(self) -> Mapping[int, str]:
        """By their numbers in the log as it was written, in ascending order."""
        if self.kept is None:
            return _EveryLine(self.text.rstrip().split("\n"))
        parts: dict[int, list[str]] = {}
        for number, row in zip(self.kept.numbers, self.text.split("\n"), strict=True):
            parts.setdefault(number, []).append(row)
        return {number: "\r".join(rows) for number, rows in parts.items()}

    @property
    def length(self) -> int:
        return self.kept.length if self.kept else len(self.lines)

    def number_of(self, row: int) -> int:
        """From a line of `text` to that of the log, both counted from 1."""
        return self.kept.numbers[row - 1] if self.kept else row


class _EveryLine(Mapping[int, str]):
    """A dictionary of a million short lines would take ten times the memory."""

    def __init__(self, lines: list[str]) -> None:
        self._lines = lines

    def __getitem__(self, number: int) -> str:
        if not 0 < number <= len(self._lines):
            raise KeyError(number)
        return self._lines[number - 1]

    def __iter__(self) -> Iterator[int]:
        return iter(range(1, len(self._lines) + 1))

    def __len__(self) -> int:
        return len(self._lines)
