"""What was read in a question's pictures, as JSON data."""

from collections.abc import Iterator, Sequence

from kb.intake import LogFile
from kb.presentation.job_data import Data


def picture_data(logs: Sequence[LogFile]) -> list[Data]:
    return [
        {"file": log.name, "text": log.text, "unclear": list(_unclear(log.text, again))}
        for log in logs
        if (again := log.second_reading) is not None
    ]


def _unclear(text: str, again: str) -> Iterator[Data]:
    lines = zip(text.split("\n"), again.split("\n"), strict=True)
    for number, (line, other) in enumerate(lines, 1):
        words = zip(line.split(" "), other.split(" "), strict=True)
        yield from ({"line": number, "text": word} for word, rival in words if word != rival)
