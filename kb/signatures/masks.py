"""What changes from run to run of one failure. Error codes and names are never masked."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kb.packs import per_packs
from kb.signatures.formats import CLOCK, TIMESTAMP
from kb.signatures.rules import Rule, rules


class Mask(NamedTuple):
    sample: str
    trigger: str  # a quick pattern that every match contains, since most messages have none
    pattern: str


# Masked in logs, and read as `*` in a curator's phrase.
RUN_DETAILS = [
    Mask("2025-12-29-13:22:34.258.612", r":\d\d:", rf"(?<!\w)(?:{TIMESTAMP}|{CLOCK})"),
    Mask(
        "5adaa574-a582-11f0-995b-0242ac140004",
        r"-[0-9a-f]{4}-",
        r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b",
    ),
    Mask(
        "192.0.2.1, but not 7.1.0.5.220",
        r"\.\d+\.\d+\.",
        r"(?<![\w.])\d{1,3}(?:\.\d{1,3}){3}(?!\.?\w)",
    ),
    Mask("0xfffed936d898", "0x", r"0x[0-9a-f]{10,12}\b"),
    Mask(
        "ee98c6628030785f",
        r"\d[0-9a-f]{11}",
        r"(?<![0-9A-Za-z])(?=\d{0,15}[a-f])[0-9a-f]{16,128}(?![0-9A-Za-z])",
    ),
    Mask(
        "pid=4242, stream_id=2, core id is 4",
        r"[iI][dD][ =:\[]",
        r"\b(?i:pid|tid|(?:device|dev|stream|task|rank|core|chip|die|thread)[_ ]?id)"
        r"(?: is |[=: \[]{1,3})-?\d{1,20}",
    ),
    Mask("/home/user, /tmp/pip-kvw3", "/", r"/(?:home|Users|tmp)/[\w.-]{1,80}"),
]

# Masked in logs alone: a curator who types one of these means it.
SURROUNDINGS = [
    Mask("https://example.org/a", "://", r"https?://[^\s'\"<>]{1,400}"),
    Mask(
        "create:build/a.dir/depend.ts:59",
        r"\.[a-z]{1,5}:\d",
        r"(?<![\w./\\+-])(?:\w{1,80}+(?:\(\))?:(?=[\w./\\]))?[\w./\\+-]{1,300}"
        r"\.(?:py|cc|cpp|cu|c|h|hpp|ts|go|rs|cmake):\d{1,6}(?::\d{1,4})?",
    ),
    Mask(
        "the folders of /usr/lib/libx.so",
        r"[/\\]",
        r"(?<![\w./\\+-])(?:(?:[A-Z]:|[\w.~+-]{0,80}+)(?:[/\\]{1,2}[\w.+@=-]{1,120}+){1,40}"
        r"[/\\]{1,2}|\.{0,2}/(?=\w))",
    ),
    Mask(
        "the modules of torch.distributed.DistError: ",
        r"\.[A-Z]\w*(?:Error|Exception)",
        r"^(?:[A-Za-z_]\w{0,40}\.){1,8}(?=[A-Z]\w{0,60}(?:Error|Exception)\b)",
    ),
    Mask("hostname=host1", "host", r"host(?:name)? ?[=:] ?[\w.-]{1,80}"),
    Mask(
        "12.5 GiB, 600MB, 120s",
        r"\d ?[KMGTbms]",
        r"\b\d{1,20}(?:\.\d{1,9})? ?(?:[KMGT]i?B|bytes|ms|s)\b",
    ),
]

_Masks = list[tuple[Rule | None, re.Pattern[str], re.Pattern[str]]]


def _compiled(general: list[Mask], *, in_phrases: bool) -> _Masks:
    own = [rule for rule in rules("masks") if (rule.get("in_phrases") == "true") == in_phrases]
    return [
        *((rule, re.compile(rule.get("trigger", "")), re.compile(rule["pattern"])) for rule in own),
        *((None, re.compile(mask.trigger), re.compile(mask.pattern)) for mask in general),
    ]


_in_phrases = per_packs(lambda: _compiled(RUN_DETAILS, in_phrases=True))


@per_packs
def _in_logs() -> _Masks:
    """The packs' first, so that their patterns meet the message as it was printed."""
    masks = _compiled(SURROUNDINGS, in_phrases=False) + _in_phrases()
    return sorted(masks, key=lambda mask: mask[0] is None)


def mask_message(text: str) -> str:
    """With `*` for each masked stretch, so that the result reads as a phrase."""
    return _masked(text, _in_logs())


def mask_phrase(text: str) -> str:
    return _masked(text, _in_phrases())


def mask_hits(text: str) -> Iterator[tuple[Rule, str]]:
    for rule, trigger, pattern in _in_logs():
        if rule and trigger.search(text):
            yield from ((rule, found[0]) for found in pattern.finditer(text) if found[0])
            text = pattern.sub(" * ", text)


def _masked(text: str, masks: _Masks) -> str:
    for _, trigger, pattern in masks:
        if trigger.search(text):
            text = pattern.sub(" * ", text)
    return text
