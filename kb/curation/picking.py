"""The lines of an example as things to click: each goes into the signature or out of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from kb.signatures.findings import choose_cause, gather_findings
from kb.signatures.log import Log
from kb.signatures.phrases import Pieces, find_phrase, parse_phrase
from kb.signatures.proposal import propose_phrase

PARTS = ("all", "any", "none")
MAX_LINES = 60

Phrases = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class PickableLine:
    number: int
    text: str
    part: str  # the part of the signature that has a phrase on it, or ""
    is_cause: bool
    follows_gap: bool


def pickable_lines(text: str, signature: Phrases) -> list[PickableLine]:
    """Of a long example: the signature's lines, then the errors, then the last lines."""
    log = Log(text)
    phrases = [
        (part, each, parse_phrase(each)) for part in PARTS for each in signature.get(part, ())
    ]
    places = (find_phrase(log, phrase, parsed) for _, phrase, parsed in phrases)
    found = [index for index in places if index is not None]
    cause = choose_cause(gather_findings([log]))
    causes = [cause.message.index] if cause else []
    errors = [message.index for message in log.complaints]
    wanted = dict.fromkeys([*found, *causes, *errors, *range(len(log))[::-1][:MAX_LINES]])
    shown = set(list(wanted)[:MAX_LINES])
    return [
        PickableLine(
            number=log.number(index),
            text=log.line(index),
            part=_part_on(Log(log.line(index)), phrases),
            is_cause=index in causes,
            follows_gap=index > 0 and index - 1 not in shown,
        )
        for index in sorted(shown)
    ]


def toggle_line(signature: Phrases, line: str, part: str) -> dict[str, list[str]]:
    """Drop the phrases that the line has; if it has none, add its own to `part`."""
    log = Log(line)
    before = {name: list(signature.get(name, ())) for name in PARTS}
    after = {
        name: [each for each in phrases if find_phrase(log, each) is None]
        for name, phrases in before.items()
    }
    if after == before and (phrase := propose_phrase(line)):
        after[part].append(phrase)
    return after


def _part_on(line: Log, phrases: list[tuple[str, str, Pieces]]) -> str:
    held = (part for part, text, parsed in phrases if find_phrase(line, text, parsed) is not None)
    return next(held, "")
