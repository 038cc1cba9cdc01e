"""Reduced logs as `faultbook match --server` sends them. docs/api.md describes the form."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice, pairwise
from typing import Any, get_args

from django.conf import settings
from django.utils.translation import gettext as _

from kb.intake.limits import MAX_STREAMED_FILES, LogRefusedError, LogTooLargeError, check_size
from kb.intake.naming import printable_name
from kb.intake.skipped import Skipped
from kb.logs.files import Reason
from kb.logs.log_file import Kept, LogFile
from kb.reducing.keeping import ROW_COST

MEDIA_TYPE = "text/plain"
_FIRST_LINE = "faultbook reduced 1"
_MAX_HEADER = 4096
_MAX_NUMBER = 10**12 - 1
# 206 text; 206+3 text, for a line's fourth row since line 1; 206*80 text, for one of 80 alike
_ROW = re.compile(r"([1-9][0-9]{0,11})(?:\+([0-9]{1,12}))?(?:\*([1-9][0-9]{0,11}))? ")


@dataclass(frozen=True)
class ReducedJob:
    logs: Sequence[LogFile]
    baseline: Sequence[LogFile] = ()
    skipped: Sequence[Skipped] = ()
    briefed_at: datetime | None = None  # the portal's time in the brief that they were reduced by


def write_reduced(job: ReducedJob) -> bytes:
    lines = [_FIRST_LINE]
    if job.briefed_at:
        lines.append(json.dumps({"briefed_at": job.briefed_at.isoformat()}))
    for kind, logs in (("log", job.logs), ("baseline", job.baseline)):
        for log in logs:
            lines += _lines_of(kind, log)
    for each in job.skipped:
        lines.append(json.dumps({"skipped": each.file, "reason": each.reason}, ensure_ascii=False))
    return "\n".join([*lines, "end\n"]).encode(errors="replace")


def _lines_of(kind: str, log: LogFile) -> Iterator[str]:
    rows, kept = log.text.split("\n"), log.kept
    header: dict[str, Any] = {kind: log.name, "rows": len(rows)}
    if kept is None:
        yield from (json.dumps(header, ensure_ascii=False), *rows)
        return
    yield json.dumps(
        header | {"lines": kept.length, "partial": kept.is_partial}, ensure_ascii=False
    )
    for place, (number, position) in enumerate(zip(kept.numbers, kept.positions, strict=True)):
        further = f"+{position + 1 - number}" if position >= number else ""
        count = f"*{kept.counts[place]}" if place in kept.counts else ""
        yield f"{number}{further}{count} {rows[place]}"


def read_reduced(data: bytes) -> ReducedJob:
    """Anything but a whole, well-formed job within the limits is a `LogRefusedError`."""
    if data.count(b"\n") > settings.FAULTBOOK_MAX_LOG_BYTES // ROW_COST + 3 * MAX_STREAMED_FILES:
        raise LogTooLargeError
    reader = _Reader(data.decode(errors="replace").replace("\0", " "))
    try:
        job = reader.job()
    except (ValueError, RecursionError):
        raise LogRefusedError(
            _("This is not a whole reduced log: line %(line)s does not fit the form.")
            % {"line": reader.line}
        ) from None
    check_size(sum(len(each.text.encode()) for each in (*job.logs, *job.baseline)))
    return job


class _Reader:
    def __init__(self, text: str) -> None:
        self._lines = iter(text.split("\n"))
        self.line = 0

    def job(self) -> ReducedJob:
        _expect(self._next() == _FIRST_LINE)
        logs: dict[str, dict[str, LogFile]] = {"log": {}, "baseline": {}}
        skipped: list[Skipped] = []
        briefed_at = None
        while (line := self._next()) != "end":
            _expect(len(line) <= _MAX_HEADER)
            match header := json.loads(line):
                case {"briefed_at": str(time)}:
                    briefed_at = datetime.fromisoformat(time)
                    _expect(briefed_at.tzinfo is not None)
                case {"skipped": str(name), "reason": reason} if reason in get_args(Reason):
                    skipped.append(Skipped(printable_name(name), reason))
                case {"log": str(name)} | {"baseline": str(name)}:
                    own, name = logs["log" if "log" in header else "baseline"], printable_name(name)
                    _expect(name not in own)
                    own[name] = self._log(name, header)
                case _:
                    raise ValueError
            _expect(max(len(skipped) // 2, *map(len, logs.values())) <= MAX_STREAMED_FILES)
        _expect(bool(logs["log"]) and not any(self._lines))
        return ReducedJob(
            list(logs["log"].values()), list(logs["baseline"].values()), skipped, briefed_at
        )

    def _log(self, name: str, header: dict[str, Any]) -> LogFile:
        size = _number(header.get("rows"))
        lines = list(islice(self._lines, size))
        _expect(len(lines) == size)
        if "lines" not in header:
            self.line += size
            return LogFile("\n".join(lines), name)
        length = _number(header["lines"])
        rows, numbers, positions, counts = [], [], [], {}
        for place, line in enumerate(lines):
            self.line += 1
            if not (found := _ROW.match(line)):
                raise ValueError
            rows.append(line[found.end() :])
            numbers.append(int(found[1]))
            positions.append(numbers[-1] - 1 + int(found[2] or 0))
            if found[3]:
                counts[place] = int(found[3])
        _expect(numbers == sorted(numbers) and numbers[-1] <= length)
        _expect(all(before < after for before, after in pairwise(positions)))
        kept = Kept(numbers, positions, length, counts, bool(header.get("partial")))
        return LogFile("\n".join(rows), name, kept)

    def _next(self) -> str:
        self.line += 1
        if (line := next(self._lines, None)) is None:
            raise ValueError
        return line


def _number(value: Any) -> int:
    _expect(type(value) is int and 0 < value <= _MAX_NUMBER)
    return int(value)


def _expect(holds: bool) -> None:
    if not holds:
        raise ValueError
