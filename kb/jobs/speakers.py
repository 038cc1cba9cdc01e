"""Who printed a line, by its prefixes."""

import re
from typing import NamedTuple

from kb.jobs.remarks import named_in, whole_number
from kb.signatures import formats
from kb.signatures.rules import compiled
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
_rules = compiled("worker_labels")
_OPENS_WITH_RANK = re.compile(r"(?i)\W{0,2}rank\W{0,2}\d{1,5}\W{0,2}")


def speaker_patterns() -> list[str]:
    """What tells one process's lines from another's, beside the rules for ranks."""
    return [pattern.pattern for _, pattern in _rules()]


def label_facts(line: str) -> dict[str, str]:
    facts: dict[str, str] = {}
    for _, pattern in _rules():
        if found := pattern.search(line, 0, LINE_HEAD):
            facts = named_in(found) | facts
    return facts


def label_of(line: str, *, tells_of_failure: bool = False) -> Label:
    """Only a line that tells of a failure is believed when it names its rank in passing."""
    facts = label_facts(line)
    rank = whole_number(facts["rank"]) if "rank" in facts else None
    if rank is None and "replica" not in facts:
        rank = formats.rank_in(line[:LINE_HEAD])
        if rank is not None and not tells_of_failure:
            prefix, body = formats.strip_prefix(line[:LINE_HEAD])
            opening = _OPENS_WITH_RANK.match(body) if prefix or not line[0].isspace() else None
            rank = formats.rank_in(prefix + (opening[0] if opening else ""))
    if not facts:
        return _UNLABELLED if rank is None else Label(Speaker(rank))
    local, pid = (whole_number(facts[name]) if name in facts else None for name in ("local", "pid"))
    return Label(Speaker(rank, local, pid), facts.get("host", ""), facts.get("task", ""))
