"""Weighs the claims on a log against each other."""

from collections.abc import Sequence
from dataclasses import dataclass

from propcache import cached_property

from kb.matching.claim import Claim
from kb.matching.written import PhraseFinder
from kb.models import Case
from kb.signatures.clauses import Specificity
from kb.signatures.findings import Finding
from kb.signatures.log import Log
from kb.signatures.messages import Message, Severity
from kb.versions.applicability import Applicability

_MARGIN = 0.04  # by which a derived case must lead another that claims the same line
_MAX_CONTENDERS = 6
_MAX_EXAMPLE = 20_000
_APPLIES_ORDER = {"yes": 0, "unknown": 1, "no": 2}


@dataclass(eq=False)
class Entry:
    claim: Claim
    case: Case
    applicability: Applicability

    @property
    def is_harmless(self) -> bool:
        return self.case.kind == Case.Kind.HARMLESS

    @cached_property
    def examples(self) -> list[PhraseFinder]:
        return [PhraseFinder(Log(text[:_MAX_EXAMPLE])) for text in self.case.log_texts[:3]]

    @property
    def merit(self) -> tuple[bool, float, int, str]:
        """The best entry sorts first."""
        claim = self.claim
        applies = _APPLIES_ORDER[self.applicability.applies]
        return not claim.is_written, -round(claim.score, 4), applies, self.case.slug


def admit_further_failures(claims: Sequence[Claim], cause: Finding | None) -> None:
    """Once one case accounts for the first cause, another need only account for its own lines."""
    taken = [each.message for claim in claims if claim.is_sure for each in claim.sightings]
    if cause and any(_same(cause.message, each) for each in taken):
        for claim in claims:
            if claim.needs_cause and not any(_same(claim.message, each) for each in taken):
                claim.is_sure = True


def settle(entries: Sequence[Entry]) -> None:
    """Of sure cases that describe one failure, only the one that fits it best stays sure."""
    sure = sorted((each for each in entries if each.claim.is_sure), key=lambda each: each.merit)
    contenders = sure[:_MAX_CONTENDERS]
    broad = [each for each in contenders if any(_is_broader(each, other) for other in contenders)]
    standing: list[Entry] = []
    for entry in sure:
        rival = next((each for each in standing if _competes(entry, each)), None)
        if entry in broad and len(broad) < len(contenders):
            entry.claim.is_sure = False
        elif rival is None or _is_twin(entry, rival):
            standing.append(entry)
        else:
            entry.claim.is_sure = False
            if _is_too_close(entry, rival):
                rival.claim.is_sure = False


def in_order(
    entries: Sequence[Entry], findings: Sequence[Finding], cause: Finding | None
) -> list[Entry]:
    """Sure cases first, the root cause before what followed; then the rest by merit."""
    files = {id(each.log): place for place, each in reversed(list(enumerate(findings)))}

    def depth(entry: Entry) -> tuple[bool, bool, int, int]:
        claim, message = entry.claim, entry.claim.message
        is_cause = cause is not None and any(
            _same(each.message, cause.message) for each in claim.sightings
        )
        is_aside = (
            message.severity <= Severity.WARNING or message.specificity < Specificity.SPECIFIC
        )
        return (
            not is_cause,
            is_aside,
            files.get(id(claim.log), len(findings)),
            0 if is_cause else message.index,
        )

    sure = [each for each in entries if each.claim.is_sure]
    possible = [each for each in entries if not each.claim.is_sure]
    return sorted(sure, key=lambda each: (depth(each), each.merit)) + sorted(
        possible, key=lambda each: each.merit[1:]
    )


def _same(one: Message, other: Message) -> bool:
    return one is other or one.identity == other.identity != ()


def _competes(entry: Entry, better: Entry) -> bool:
    return any(_same(entry.claim.message, each.message) for each in better.claim.sightings)


def _is_broader(entry: Entry, other: Entry) -> bool:
    """Its signature takes the other's examples, and the other's does not take all of its own."""
    own, theirs = entry.claim.written, other.claim.written
    if not (own and theirs) or entry is other or entry.is_harmless != other.is_harmless:
        return False
    return (
        bool(other.examples)
        and all(example.satisfies(own) for example in other.examples)
        and not (entry.examples and all(example.satisfies(theirs) for example in entry.examples))
        and (bool(entry.examples) or entry.claim.detail < other.claim.detail)
    )


def _is_twin(entry: Entry, better: Entry) -> bool:
    """Two signatures that pin down as much of the line: their curators meant both."""
    return entry.claim.is_written and entry.claim.detail == better.claim.detail


def _is_too_close(entry: Entry, better: Entry) -> bool:
    if better.claim.is_written or better.applicability.applies != entry.applicability.applies:
        return False
    return (
        better.claim.score - entry.claim.score < _MARGIN
        and better.claim.detail < entry.claim.detail + 1
    )
