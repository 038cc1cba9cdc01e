"""Who printed a line, by its prefixes."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from kb.jobs.remarks import named_in, whole_number
from kb.packs import per_packs
from kb.signatures import formats
from kb.signatures.rules import rules
from kb.signatures.thresholds import LINE_HEAD

LABEL_FACTS = frozenset({"rank", "local", "pid", "host", "task", "replica"})


class Speaker(NamedTuple):
    rank: int | None = None
    local: int | None = None  # its number among the processes of one launcher
    pid: int | None = None


class Label(NamedTuple):
    speaker: Speaker = Speaker()
    host: str = ""
    task: str = ""  # a scheduler's number for what may be a rank or a whole launcher


NOBODY = Speaker()
_UNLABELLED = Label()
_OPENS_WITH_RANK = re.compile(r"(?i)\W{0,2}rank\W{0,2}\d{1,5}\W{0,2}")


def speaker_patterns() -> list[str]:
    """What tells one process's lines from another's, beside the rules for ranks."""
    return [rule["pattern"] for rule in rules("worker_labels")]


_labels = per_packs(lambda: [re.compile(each, re.MULTILINE) for each in speaker_patterns()])
_ranks = per_packs(lambda: [re.compile(rule["pattern"], re.MULTILINE) for rule in rules("ranks")])


def labels_of(lines: Mapping[int, str], failing: Collection[int]) -> dict[int, Label]:
    """Only a line among `failing` is believed when it names its rank in passing."""
    heads = {index: line[:LINE_HEAD] for index, line in lines.items()}
    text = "\n".join(heads.values())
    patterns = [each for each in _labels() if each.search(text)]
    has_ranks = any(each.search(text) for each in _ranks())
    if not patterns and not has_ranks:
        return dict.fromkeys(heads, _UNLABELLED)
    labels = {}
    for index, head in heads.items():
        facts = label_facts(head, patterns)
        numbers = (whole_number(facts[each]) if each in facts else None for each in Speaker._fields)
        rank, local, pid = numbers
        if has_ranks and rank is None and "replica" not in facts:
            rank = formats.rank_in(head) if index in failing else _rank_in_prefix(head)
        host, task = facts.get("host", ""), facts.get("task", "")
        labels[index] = Label(Speaker(rank, local, pid), host, task)
    return labels


def label_facts(line: str, patterns: Iterable[re.Pattern[str]] | None = None) -> dict[str, str]:
    facts: dict[str, str] = {}
    for pattern in _labels() if patterns is None else patterns:
        if found := pattern.search(line):
            facts = named_in(found) | facts
    return facts


def _rank_in_prefix(line: str) -> int | None:
    if formats.rank_in(line) is None:
        return None
    prefix, body = formats.strip_prefix(line)
    # An indented "rank=8" is a setting in a dump.
    opening = None if prefix.isspace() else _OPENS_WITH_RANK.match(body)
    return formats.rank_in(prefix + (opening[0] if opening else ""))
