"""Chosen lines of a job's logs, as text that a person can edit and that keeps where each stood."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from kb.intake import LogFile

MAX_EXCERPT = 8000
GAP = "…"

# @@ worker-5/train.log:206 @@, or @@ 206 @@ in a paste: the place of the next line
_MARKER = re.compile(r"@@ (?:(.{1,400}):)?([1-9][0-9]{0,11}) @@")


def marker(name: str, number: int) -> str:
    return f"@@ {name}:{number} @@" if name else f"@@ {number} @@"


@dataclass(frozen=True)
class Excerpt:
    files: Mapping[str, Mapping[int, str]]  # by name, then by the line's number in ascending order

    @classmethod
    def parse(cls, text: str) -> "Excerpt":
        """Text with no marker is one paste. However it was edited, no line is lost."""
        files: dict[str, dict[int, str]] = {}
        name, number = "", 1
        for line in text.split("\n"):
            if found := _MARKER.fullmatch(line):
                name, number = found[1] or "", int(found[2])
                continue
            lines = files.setdefault(name, {})
            number = max(number, next(reversed(lines), 0) + 1)
            lines[number] = line
            number += 1
        return cls(files)

    @property
    def text(self) -> str:
        rows, expected = [], ("", 1)
        for name, lines in self.files.items():
            for number, line in lines.items():
                if (name, number) != expected:
                    rows.append(marker(name, number))
                rows.append(f" {line}" if _MARKER.fullmatch(line) else line)
                expected = name, number + 1
        return "\n".join(rows)

    @property
    def logs(self) -> list[LogFile]:
        """For matching anew. `number_in_log` leads from a line of these back to the original."""
        return [
            LogFile("\n".join(line for _number, line in self._with_gaps(name)), name)
            for name in self.files
        ]

    def number_in_log(self, name: str, line: int) -> int:
        numbers = [number for number, _line in self._with_gaps(name)]
        return numbers[min(line, len(numbers)) - 1] if line and numbers else line

    def line(self, name: str, number: int) -> str | None:
        return self.files.get(name, {}).get(number)

    def _with_gaps(self, name: str) -> Iterator[tuple[int, str]]:
        previous = 0
        for number, line in self.files.get(name, {}).items():
            if previous and number > previous + 1:
                yield previous, GAP
            yield number, line
            previous = number
