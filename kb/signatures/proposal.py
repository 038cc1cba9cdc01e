"""First criteria and a title for a new case, from its log."""

import re

from kb.logs.redaction import redact
from kb.packs import per_packs
from kb.signatures import formats
from kb.signatures.clauses import Clause, read_clauses
from kb.signatures.findings import choose_cause, gather_findings
from kb.signatures.log import Log
from kb.signatures.messages import Message, Severity
from kb.signatures.phrases import find_phrase
from kb.signatures.rules import one_of, patterns_of

_MAX_PHRASE_WORDS = 20
_MAX_TITLE = 140
_ENOUGH_SUBSTANCE = 3.5
_TITLE_SUBSTANCE = 6
_NUMBER = re.compile(r"(?<![\w.])-?(?:0x[0-9a-f]+|\d+(?:\.\d+)*)(?!\w)")  # 16, 0x1f, 0.95
_REDACTED = re.compile(r"<(?:ip|mail|secret)>")
_DEBRIS = re.compile(r"[\[(] \* [\])]|(?<!\S)\*(?: [,:])?(?!\S)")  # what masks leave: "[ * ] *"
# Other reporters have another exception around the message, or another function before it.
_LEAD_IN = re.compile(rf"^(?:{formats.EXCEPTION_NAME}|(?i:error|warning|caution|what\(\))): ")
_VALUES = re.compile(r",? \w{1,40} ?= ?\*.*")  # ", size=*, type=*": the message is said by then
_GAPS = re.compile(r"\*[\W_]*\*")  # "*, *" says no more than "*"
# EZ1001: [PID: 1] 2025-…, and the same with "(EZ1001):" after it
_leading_code = per_packs(
    lambda: re.compile(rf"^{formats.heading_code()}\W*\*(?:\W*{formats.heading_code()}\): )?")
)
_blank_codes = per_packs(
    lambda: re.compile(rf"^(?:\W*{one_of(patterns_of('umbrella_codes', blank='true'))}\W*)+")
)


def propose_phrase(line: str) -> str:
    """The telling part of a line, with `*` for what will differ in someone else's log."""
    log = Log(line)
    messages = [each for index in range(min(len(log), 20)) for each in log.messages_on(index)]
    best = max(messages, key=lambda each: (each.specificity, each.severity), default=None)
    return _phrase(best, log) if best else ""


def propose_criteria(text: str) -> dict[str, list[str]]:
    """Empty where the log has only wrappers, or no error at all."""
    log = Log(text)
    message = _subject(log)
    phrase = _phrase(message, log) if message else ""
    return {"all": [phrase]} if phrase else {}


def propose_title(text: str) -> str:
    message = _subject(Log(text))
    if message is None:
        return ""
    said = ". ".join(clause.text for clause in _telling(message, _TITLE_SUBSTANCE))
    title = " ".join(_DEBRIS.sub(" ", _blank_codes().sub("", redact(said))).split()).strip(" .,:")
    return title if len(title) <= _MAX_TITLE else title[: _MAX_TITLE - 1].rsplit(" ", 1)[0] + "…"


def _subject(log: Log) -> Message | None:
    cause = choose_cause(gather_findings([log]))
    warnings = (each for each in log.complaints if each.severity is Severity.WARNING)
    return cause.message if cause else next((each for each in warnings if each.specificity), None)


def _telling(message: Message, enough: float) -> list[Clause]:
    chosen: list[Clause] = []
    for clause in message.clauses:
        if (
            clause.specificity >= message.specificity
            and sum(each.substance for each in chosen) < enough
        ):
            chosen.append(clause)
    return chosen


def _phrase(message: Message, log: Log) -> str:
    chosen = _telling(message, _ENOUGH_SUBSTANCE)
    codes = {term.word for clause in chosen for term in clause.terms}
    text = " * ".join(clause.text for clause in chosen)
    text = _REDACTED.sub("*", redact(text))
    text = _NUMBER.sub(lambda number: number[0] if number[0].lstrip("-") in codes else "*", text)
    text = _tidy(_leading_code().sub("", _tidy(text)))
    for surplus in (_LEAD_IN, _LEAD_IN, _VALUES):
        shorter = _tidy(surplus.sub("", f"{text}*"))
        if sum(clause.substance for clause in read_clauses(shorter)) >= _ENOUGH_SUBSTANCE:
            text = shorter
    words = text.split()[:_MAX_PHRASE_WORDS]
    # Cutting and masking must never give a phrase that misses the very line it came from.
    while words:
        phrase = _tidy(" ".join(words))[:400]
        if find_phrase(log, phrase) is not None:
            return phrase
        words.pop()
    return ""


def _tidy(text: str) -> str:
    while _GAPS.search(text):
        text = _GAPS.sub("*", text)
    return text.strip("* .,:;([=")
