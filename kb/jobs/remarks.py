"""What lines say of a job's processes, by the packs' `remarks.yaml`."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ahocorasick_rs import BytesAhoCorasick

from kb.jobs.job import Evidence
from kb.jobs.rank_thresholds import CONTEXT_REACH, MAX_CUED_LINES
from kb.packs import per_packs
from kb.signatures.folding import fold
from kb.signatures.log import Log
from kb.signatures.messages import Severity, quote
from kb.signatures.rules import Rule, rules

# What a process says when another one, or the link to it, is at fault.
SUFFERING = frozenset({"timed_out", "disconnected", "link_failed", "mismatch"})
NOT_ITS_OWN = SUFFERING | {"aside", "bystander"}
# What a launcher says.
REPORTS = frozenset({"started", "exited", "failed_first", "terminated", "cancelled", "restarted"})
_TROUBLE = SUFFERING | {"fault", "accuses"}
_OTHERS = {"identity", "address", "operation", "joined", "setting", "limit"}
_OF_ERRORS = {"uncaught", "killed", "signs", "echoed", "recovered", "finished"}
SAYINGS = sorted(_TROUBLE | NOT_ITS_OWN | REPORTS | _OTHERS | _OF_ERRORS)
STAGES = ("join", "link", "operation")
NUMBERS = frozenset(
    {"rank", "local", "task", "pid", "size", "device", "logical_device", "status", "signal"}
    | {"group_rank", "group_size", "peer_rank", "peer_device", "sequence", "seconds"}
)
FACTS = NUMBERS | {
    *("host", "server", "address", "group", "signal_name", "operation", "value"),
    *("peer_ranks", "peer_address", "peer_server", "peer_is_self", "ranks"),
}


class Line(NamedTuple):
    log: Log
    place: int  # its index in the log

    @property
    def text(self) -> str:
        return self.log.line(self.place)

    @property
    def evidence(self) -> Evidence:
        return Evidence(self.log.number(self.place), quote(self.text), self.log.name)


@dataclass(frozen=True, eq=False)
class Remark:
    says: str
    line: Line
    facts: Mapping[str, str]
    rule: Rule

    @property
    def stage(self) -> str:
        return str(self.rule.get("stage", ""))

    def number(self, fact: str) -> int | None:
        return whole_number(self.facts.get(fact, ""))

    def numbers(self, fact: str) -> list[int]:
        return [int(each) for each in re.findall(r"\d{1,18}", self.facts.get(fact, ""))]


def whole_number(text: str) -> int | None:
    return int(text) if re.fullmatch(r"-?\d{1,18}", text) else None


def named_in(found: re.Match[str]) -> dict[str, str]:
    return {name: value for name, value in found.groupdict().items() if value}


def cue_words() -> set[str]:
    """Every line that a rule reads holds one of these."""
    lists = (rule.get(field, ()) for rule in rules("remarks") for field in ("cues", "context_cues"))
    return {cue for cues in lists for cue in cues}


class _Table:
    """Patterns are compiled when their cue is first seen: most logs have none."""

    def __init__(self) -> None:
        self.rules = rules("remarks")
        cues = [(cue, number) for number, rule in enumerate(self.rules) for cue in rule["cues"]]
        self.owners = [number for _, number in cues]
        self.finder = BytesAhoCorasick([fold(cue).strip() or cue.encode() for cue, _ in cues])
        self._patterns: dict[str, re.Pattern[str]] = {}

    def search(self, pattern: str, text: str) -> re.Match[str] | None:
        if pattern not in self._patterns:
            self._patterns[pattern] = re.compile(pattern)
        return self._patterns[pattern].search(text)


_table = per_packs(_Table)


def remarks_in(log: Log) -> list[Remark]:
    """In the log's order."""
    table, cued = _table(), defaultdict(set)
    hits = table.finder.find_matches_as_indexes(log.folded, overlapping=True)
    if len(hits) > 2 * MAX_CUED_LINES:
        hits = _thinned(hits)
    for cue, start, _ in hits:
        cued[log.index_at(start)].add(table.owners[cue])
    return [
        remark
        for index in sorted(cued)
        for number in sorted(cued[index])
        for remark in _read(table, table.rules[number], Line(log, index))
    ]


def _thinned(hits: list[tuple[int, int, int]]) -> list[tuple[int, int, int]]:
    """A cue that every line of progress holds must not crowd out a rare one."""
    by_cue = defaultdict(list)
    for hit in hits:
        by_cue[hit[0]].append(hit)
    half = MAX_CUED_LINES // 2
    return [hit for each in by_cue.values() for hit in each[:half] + each[half:][-half:]]


def _read(table: _Table, rule: Rule, line: Line) -> Iterator[Remark]:
    found = table.search(rule["pattern"], line.text)
    if not found or (rule["says"] in _TROUBLE and _is_only_mentioned(line)):
        return
    facts = named_in(found)
    above = range(line.place, max(-1, line.place - CONTEXT_REACH - 1), -1)
    below = range(line.place, min(len(line.log), line.place + CONTEXT_REACH + 1))
    for field, indexes in (("beside", above[:1]), ("above", above), ("below", below)):
        for pattern in rule.get(field, ()):
            near = (table.search(pattern, line.log.line(index)) for index in indexes)
            if nearest := next(filter(None, near), None):
                facts = named_in(nearest) | facts
    yield Remark(rule["says"], line, facts, rule)


def _is_only_mentioned(line: Line) -> bool:
    """In a warning, a line of source or a request's prompt."""
    severities = {each.severity for each in line.log.messages_on(line.place)}
    if max(severities, default=Severity.QUIET) > Severity.WARNING:
        return False
    return severities != {Severity.QUIET} or bool(line.log.payloads(line.place))
