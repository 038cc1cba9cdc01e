"""One line as the messages in it, each without its prefixes and with how grave it sounds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from itertools import islice

from ahocorasick_rs import BytesAhoCorasick
from propcache import cached_property

from kb.signatures import formats
from kb.signatures.clauses import Clause, Specificity, read_clauses
from kb.signatures.codes import find_codes
from kb.signatures.folding import fold
from kb.signatures.terms import STOCK
from kb.signatures.vocabulary import FAILURE_PHRASES, FAILURE_WORDS, NOT_A_FAILURE

MAX_QUOTE = 400
_MAX_MESSAGES = 24  # in one line or window
_TRAILER = re.compile(r"\s*\[FUNC:.*")  # [FUNC:Init][FILE:a.cc]
_FAILURE_SIGNS = BytesAhoCorasick(
    [f" {each} ".encode() for each in FAILURE_WORDS | FAILURE_PHRASES]
)
_EXCEPTION_WORD = re.compile(r"E(?<=\wE)(?:rror|xception)\b")  # OSError
_FAILURE_HINT = re.compile(r"(?i)error|fail|cannot|exception|unsupported|invalid")


class Severity(IntEnum):
    STACK = 0  # a frame, a line of source, or the vendor's stock advice
    QUIET = 1
    WARNING = 2
    WORDED = 3  # only its words tell of a failure
    LOGGED = 4  # written at an error level
    RAISED = 5  # an exception, an assertion, or a line of CANN's error stack


@dataclass
class Message:
    index: int  # of its line in the log
    text: str
    severity: Severity
    prefix: str = ""

    @cached_property
    def clauses(self) -> list[Clause]:
        return read_clauses(self.text)

    @cached_property
    def specificity(self) -> Specificity:
        best = max((clause.specificity for clause in self.clauses), default=Specificity.WRAPPER)
        leads = self.clauses[0].specificity if self.clauses else best
        # "Failed to start with exception:" introduces the message that matters, and
        # torch_npu's "[Error]:" only spells out the code of the line before.
        if self.text.endswith(":") or self.prefix.rstrip().endswith("[Error]:"):
            return min(best, Specificity.RELAY)
        if leads is Specificity.RELAY and not _adds_reason(self.clauses[-1]):
            return leads
        return best

    @cached_property
    def identity(self) -> tuple[str, ...]:
        """What two printings of one message have in common."""
        clauses = [each for each in self.clauses if each.specificity is not Specificity.WRAPPER]
        return tuple([term.stem for clause in clauses or self.clauses for term in clause.terms])

    @cached_property
    def codes(self) -> tuple[str, ...]:
        return tuple(find_codes(self.text))

    @property
    def is_crash(self) -> bool:
        return self.specificity is Specificity.RELAY and bool(formats.CRASH.search(self.text[:120]))

    @property
    def is_plog(self) -> bool:
        return bool(formats.PLOG.search(self.prefix))

    @property
    def quote(self) -> str:
        return quote(_TRAILER.sub("", self.text) or self.text)


def _adds_reason(clause: Clause) -> bool:
    """After a relay, "type=13, retCode=0x91" is only more of it."""
    has_words = any(term.weight > STOCK and not term.word[0].isdigit() for term in clause.terms)
    return has_words and clause.specificity is Specificity.SPECIFIC


def quote(text: str, position: int | None = None) -> str:
    """At most `MAX_QUOTE` characters, from around a position or the first sign of failure."""
    if len(text) > MAX_QUOTE:
        if position is None:
            hint = _FAILURE_HINT.search(text)
            position = hint.start() if hint else 0
        start = 0 if position < MAX_QUOTE // 2 else position - MAX_QUOTE // 8
        if start and (space := text.find(" ", start, position)) >= 0:
            start = space + 1
        text = text[start : start + MAX_QUOTE]
    return text.strip()


def strip_prefix(line: str) -> tuple[str, str]:
    """A line as its prefixes and the rest."""
    end = formats.PREFIX.match(line).end()  # type: ignore[union-attr]  # it may be empty
    return line[:end], line[end:].rstrip()


def read_messages(index: int, line: str, *, follows_frame: bool = False) -> Iterator[Message]:
    prefix, body = strip_prefix(line)
    # Source quotes messages that it did not print; only a lost line break ends it.
    is_source = formats.LISTING.match(line) or formats.SOURCE.match(body)
    if (is_source and not formats.RECORD_BREAK.search(body)) or (
        follows_frame and _is_source_of_frame(prefix, body)
    ):
        yield Message(index, body, Severity.STACK, prefix)
        return
    in_warning = False
    pieces = [body] if body.isascii() else formats.AFTER_CHINESE.split(body, _MAX_MESSAGES)
    parts = (part for piece in pieces for part in formats.MESSAGE_BREAK.split(piece, _MAX_MESSAGES))
    for part in islice(parts, _MAX_MESSAGES + 1):
        own_prefix, text = strip_prefix(part)
        prefix += own_prefix
        if not text.strip("-=* "):
            continue
        severity = _severity(prefix, text)
        if in_warning and severity > Severity.WARNING and not prefix and "[FUNC:" not in text:
            severity = Severity.WARNING
        # "WARNING: falling back after ImportError: …" is one warning.
        in_warning = severity is Severity.WARNING and not text.endswith((".", ")", "!", "("))
        yield Message(index, text, severity, prefix)
        prefix = ""


def _is_source_of_frame(prefix: str, body: str) -> bool:
    """Frames of `<stdin>` have no source, and forums drop the indentation that would show it."""
    if formats.NEW_RECORD.match(body) or formats.is_raised(body):
        return False
    return prefix.endswith("   ") or not sounds_like_failure(body)


def sounds_like_failure(text: str) -> bool:
    def has_sign(text: str) -> bool:
        return bool(
            _FAILURE_SIGNS.find_matches_as_indexes(fold(text)) or _EXCEPTION_WORD.search(text)
        )

    return has_sign(text) and ((rest := NOT_A_FAILURE.sub("", text)) == text or has_sign(rest))


def _severity(prefix: str, text: str) -> Severity:
    if formats.FRAME.match(text) or formats.ADVICE.match(text) or formats.SOURCE.match(text):
        return Severity.STACK
    levels = formats.LEVEL_IN_PREFIX.findall(formats.BLANKET_ERROR.sub("", prefix))
    level = levels[-1].upper() if levels else ""
    if level.startswith("W") or formats.DECLARED_WARNING.match(text):
        return Severity.WARNING
    if formats.is_raised(text) or level in ("F", "FATAL", "ASSERT", "EXCEPTION", "CRITICAL"):
        return Severity.RAISED
    if level in ("E", "ERR", "ERROR"):
        return Severity.RAISED if formats.PLOG.search(prefix) else Severity.LOGGED
    if formats.DECLARED_ERROR.match(text):
        return Severity.LOGGED
    if level or not sounds_like_failure(text) or formats.PROSE.search(text):
        return Severity.QUIET
    return Severity.WORDED
