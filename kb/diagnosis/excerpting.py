"""A diagnosis in the form that may leave its owner: bounded, and with the secrets taken out."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count

from django.utils import timezone

from kb.diagnosis.diagnosis import Diagnosis, Source
from kb.diagnosis.excerpt import GAP, MAX_EXCERPT, Excerpt, marker
from kb.diagnosis.quotes import (
    Quote,
    deciding_quotes,
    hosts_of,
    quotes_of,
    rewritten,
    with_hosts_renamed,
)
from kb.intake import LogFile
from kb.logs.redaction import redact, redacted_quote
from kb.logs.repeated_secrets import RepeatedSecrets
from kb.logs.secret_collections import opens_secrets
from kb.signatures.lines import strip_terminal_codes

MAX_SKIPPED = 50
_MAX_LINE = 600
_CONTEXT = 6  # lines around one that decides
_ENDING = 40  # lines kept of a log in which nothing decides
_MAX_WORKERS = 64  # whose last lines are kept, where there is room
_READ_AROUND = 10_000  # characters on each side of a cut, in which a secret may be announced
_READ_ABOVE = 2  # lines, likewise
_KEY_LINES = 120  # the height of the largest private key


def redacted(diagnosis: Diagnosis, max_chars: int = MAX_EXCERPT) -> Diagnosis:
    """It quotes nothing but its excerpt, so that its owner sees all that is passed on."""
    if diagnosis.excerpt is not None:
        return diagnosis
    answer, logs = diagnosis.answer, _Logs(diagnosis.logs)
    whole = logs.whole(max_chars)
    excerpt = whole or logs.chosen(_by_importance(diagnosis, logs), max_chars)

    def safely(quote: Quote) -> Quote | None:
        name = logs.safe_names[quote.file]
        if not quote.text:
            return Quote(name, quote.line)
        if (line := excerpt.line(name, quote.line)) is None:
            return None
        return Quote(name, quote.line, quote.text if quote.text in line else logs.safe_quote(quote))

    source = Source(
        read_at=timezone.now(),
        is_whole=whole is not None,
        lengths={
            safe: logs.files[name].length
            for name, safe in logs.safe_names.items()
            if safe in excerpt.files
        },
        other_files=len(diagnosis.logs) - len(excerpt.files),
        ruled_out=[each.case.slug for each in answer.ruled_out],
    )
    hosts = hosts_of(answer)
    safe_hosts = dict(zip(hosts, _distinct(map(_safe_name, hosts)), strict=True))
    skipped = [replace(each, file=_safe_name(each.file)) for each in diagnosis.skipped]
    return replace(
        diagnosis,
        answer=with_hosts_renamed(rewritten(answer, safely), safe_hosts.__getitem__),
        logs=excerpt.logs,
        skipped=tuple(skipped[:MAX_SKIPPED]),
        excerpt=excerpt,
        source=source,
    )


def without_secrets(excerpt: Excerpt) -> Excerpt:
    """For one that came back from a browser. What was redacted before stays as it is."""
    names = _distinct(map(_safe_name, excerpt.files))
    return Excerpt(
        {
            name: dict(zip(lines, _safe("\n".join(lines.values())).split("\n"), strict=True))
            for name, lines in zip(names, excerpt.files.values(), strict=True)
        }
    )


def _by_importance(diagnosis: Diagnosis, logs: "_Logs") -> Iterator[Quote]:
    answer = diagnosis.answer
    errors = quotes_of(answer.signature.errors)
    deciding = deciding_quotes(answer) or errors[:1]
    yield from deciding
    for vetoed in answer.ruled_out:
        yield from quotes_of(vetoed.evidence)
    versions = [Quote(each.file, each.line, each.version) for each in answer.environment.statements]
    yield from versions
    for found in diagnosis.releases:
        yield from (Quote(found.error.file, number) for number in found.traceback_lines)
    yield from _around(deciding[:2], 2)
    yield from errors
    yield from _around(versions, 1)  # `version=8.0.0` means something only under its package's name
    yield from _around(deciding[:_CONTEXT], _CONTEXT)
    for ending in answer.job.workers[:_MAX_WORKERS]:
        yield from quotes_of(ending.evidence[-1:])
    if not deciding:
        name = next(iter(logs.safe_names))
        yield from (Quote(name, logs.files[name].length - back) for back in range(_ENDING))


def _around(quotes: Sequence[Quote], reach: int) -> Iterator[Quote]:
    for distance in range(1, reach + 1):
        for each in quotes:
            yield Quote(each.file, each.line - distance)
            yield Quote(each.file, each.line + distance)


class _Logs:
    """Whole lines are redacted before they are cut: half a secret would not be recognised."""

    def __init__(self, logs: Sequence[LogFile]) -> None:
        self.files = {log.name: log for log in logs}
        self.safe_names = dict(zip(self.files, _distinct(map(_safe_name, self.files)), strict=True))
        self._repeated = RepeatedSecrets(log.text for log in logs)

    def lines(self, name: str) -> Mapping[int, str]:
        return self.files[name].lines

    def whole(self, max_chars: int) -> Excerpt | None:
        logs = self.files.values()
        if any(log.kept for log in logs) or sum(len(log.text) for log in logs) > 2 * max_chars:
            return None
        files = {}
        for name, log in self.files.items():
            lines = self._repeated.removed_from(_safe(log.text.rstrip())).split("\n")
            first = next((index for index, line in enumerate(lines) if line.strip()), 0)
            files[self.safe_names[name]] = dict(enumerate(lines[first:], first + 1))
        excerpt = Excerpt(files)
        return excerpt if len(excerpt.text) <= max_chars else None

    def chosen(self, wanted: Iterable[Quote], max_chars: int) -> Excerpt:
        files: dict[str, dict[int, str]] = {}
        room = max_chars
        for quote in wanted:
            if not quote.line or quote.line not in self.lines(quote.file):
                continue
            name, number = self.safe_names[quote.file], quote.line
            kept = files.get(name, {})
            is_short = len(self.lines(quote.file)[number]) <= _MAX_LINE
            if number in kept and (is_short or quote.text in kept[number]):
                continue
            text = self._stretch(quote)
            if number in kept:
                if text in kept[number]:
                    continue
                text = f"{kept[number]} {GAP} {text}"
                cost = len(text) - len(kept[number])
            else:
                is_apart = number - 1 not in kept and number + 1 not in kept
                cost = len(text) + 2 + is_apart * (len(marker(name, number)) + 1)
            if cost <= room:
                files.setdefault(name, kept)[number] = text
                room -= cost
        return Excerpt({name: dict(sorted(lines.items())) for name, lines in files.items()})

    def safe_quote(self, quote: Quote) -> str:
        # A wrapped message goes on below its line.
        lines = self.lines(quote.file)
        below = [lines.get(quote.line + 1 + each, "") for each in range(_CONTEXT)]
        around = [*self._above(quote), self._window(quote), *(each[:_MAX_LINE] for each in below)]
        return self._repeated.removed_from(redacted_quote("\n".join(around), quote.text))

    def _stretch(self, quote: Quote) -> str:
        line = _safe("\n".join([*self._above(quote), self._window(quote)])).rpartition("\n")[2]
        line = self._repeated.removed_from(line)
        if len(line) <= _MAX_LINE or not quote.text:
            return line[:_MAX_LINE]
        words = quote.text if quote.text in line else self.safe_quote(quote)
        if (position := line.find(words)) < 0:
            return words
        # A short quote, such as a version, needs the words before it.
        start = position - 40 * (len(words) < 30) if position > _MAX_LINE // 3 else 0
        return line[start : start + _MAX_LINE]

    def _window(self, quote: Quote) -> str:
        line = self.lines(quote.file)[quote.line]
        if len(line) <= 2 * _READ_AROUND:
            return line
        position = max(line.find(quote.text), line.find(quote.text[:40]), 0)
        return line[max(0, position - _READ_AROUND) : position + _READ_AROUND]

    def _above(self, quote: Quote) -> list[str]:
        lines, end = self.lines(quote.file), quote.line
        reach = [each for each in range(end - 1, end - _KEY_LINES, -1) if each in lines]
        key_start = next((each for each in reach if "-----BEGIN" in lines[each][:400]), end)
        table_start = next((each for each in reach if opens_secrets(lines[each])), end)
        start = min(key_start, table_start, end - _READ_ABOVE)
        return [lines[each][-_MAX_LINE:] for each in reversed(reach) if each >= start]


def _safe(text: str) -> str:
    """A form would make a line break of a lone carriage return; the extractor reads `\\r` alike."""
    plain = strip_terminal_codes(text).replace("\r\n", "\n").replace("\0", "").removesuffix("\r")
    return redact(plain).replace("\r", "\\r")


def _safe_name(name: str) -> str:
    return " ".join(_safe(name).split())


def _distinct(names: Iterable[str]) -> list[str]:
    """Folders that are named for addresses come out alike."""
    taken: dict[str, None] = {}
    numbers = count(2)
    for name in names:
        label = name
        while label in taken:
            label = f"{name} ({next(numbers)})"
        taken[label] = None
    return list(taken)
