"""The part of a log that decided an answer, bounded and redacted, for storing or sharing."""

from collections.abc import Iterator, Sequence

from kb.intake import LogFile
from kb.logs.redaction import redact
from kb.matching.answer import Answer
from kb.signatures.lines import strip_terminal_codes

MAX_EXCERPT = 8000
GAP = "…"
_MAX_LINE = 600
_CONTEXT = 6
_VERSION_CONTEXT = 1  # `version=8.0.0` means something only under its package's name

# A file's name, a line's number, and what on that line matters
_Place = tuple[str, int, str]


def excerpt_of(logs: Sequence[LogFile], answer: Answer, max_chars: int = MAX_EXCERPT) -> str:
    """A log that fits is kept whole. Of a longer one, lines are taken in order of importance."""
    if sum(len(log.text) + 1 for log in logs) <= max_chars:
        return _finish("\n".join(log.text for log in logs), max_chars)
    lines = {log.name: log.text.split("\n") for log in reversed(logs)}
    chosen: dict[tuple[str, int], list[str]] = {}
    room = max_chars - max_chars // 20  # redaction may lengthen a line
    for name, number, quote in _places(logs, answer):
        if not 0 < number <= len(lines[name]):
            continue
        line, kept = lines[name][number - 1], chosen.get((name, number), [])
        if not line.strip() or (kept and (len(line) <= _MAX_LINE or not quote)):
            continue
        text = _shortened(line, quote)
        if len(text) + 3 <= room and not any(text in each for each in kept):
            chosen[name, number] = [*kept, text]
            room -= len(text) + 3
    order = list(dict.fromkeys(name for name, _ in chosen))
    parts: list[str] = []
    for name, number in sorted(chosen, key=lambda place: (order.index(place[0]), place[1])):
        if parts and (name, number - 1) not in chosen:
            parts.append(GAP)
        parts += chosen[name, number]
    return _finish("\n".join(parts), max_chars)


def _places(logs: Sequence[LogFile], answer: Answer) -> Iterator[_Place]:
    errors = [(each.file, each.line, each.text) for each in answer.signature.errors]
    evidence = [
        (each.file, each.line, each.text)
        for match in (*answer.matches, *answer.notices)
        for each in match.evidence
    ]
    deciding = [*errors[:1], *evidence]
    yield from deciding
    versions = [(each.file, each.line, each.version) for each in answer.environment.statements]
    yield from versions
    yield from _around(deciding[:2], 2)
    yield from errors
    yield from _around(versions, _VERSION_CONTEXT)
    yield from _around(deciding, _CONTEXT)
    # With no error to go by, the end of a log is where it stopped.
    last = logs[0].text.count("\n") + 1
    yield from ((logs[0].name, last - back, "") for back in range(0 if deciding else 40))


def _around(places: Sequence[_Place], reach: int) -> Iterator[_Place]:
    for distance in range(1, reach + 1):
        for name, number, _ in places:
            yield name, number - distance, ""
            yield name, number + distance, ""


def _shortened(line: str, quote: str) -> str:
    """Redacted before it is cut, since half a secret would no longer be recognised."""
    if len(line) <= _MAX_LINE:
        return line
    position = line.find(quote)
    if position < 0:
        return redact(quote)
    end = position + len(quote)
    before, rest = line[max(0, position - 5000) : position], line[position : end + 5000]
    around = redact(before + rest)
    start = len(redact(before)) if position > _MAX_LINE // 3 else 0
    # A short quote, such as a version, needs the words before it.
    start = max(0, start - (0 if len(quote) > 30 else 40))
    return around[start : start + _MAX_LINE]


def _finish(text: str, max_chars: int) -> str:
    plain = strip_terminal_codes(text).replace("\r\n", "\n").replace("\0", "")
    return redact(plain).strip("\n")[:max_chars]
