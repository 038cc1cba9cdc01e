"""Compares cases that would each be sure alone."""

from collections.abc import Callable, Sequence
from functools import cache

from kb.matching import thresholds
from kb.matching.by_criteria import PhraseFinder
from kb.matching.reasons import Reason
from kb.matching.ruling import Entry, is_same
from kb.signatures.log import Log

_MAX_EXAMPLE = 20_000


def losers(sure: Sequence[Entry]) -> dict[Entry, Reason]:
    """Of cases that describe one failure, all but the one that fits it best, each with why."""
    ranked = sorted(sure, key=lambda each: each.merit)
    examples = cache(_examples)
    broad = [each for each in ranked if any(_is_broader(each, other, examples) for other in ranked)]
    lost = dict.fromkeys(broad if len(broad) < len(ranked) else [], Reason.TOO_BROAD)
    standing: list[Entry] = []
    for entry in (each for each in ranked if each not in lost):
        rival = next((each for each in standing if _competes(entry, each)), None)
        if rival is None or _is_twin(entry, rival):
            standing.append(entry)
        elif _is_too_close(entry, rival):
            lost[entry] = lost[rival] = Reason.TIED
        else:
            lost[entry] = Reason.OUTRANKED
    return lost


def _examples(entry: Entry) -> list[PhraseFinder]:
    return [PhraseFinder(Log(text[:_MAX_EXAMPLE])) for text in entry.case.log_texts[:3]]


def _competes(entry: Entry, better: Entry) -> bool:
    return any(is_same(entry.claim.message, each.message) for each in better.claim.sightings)


def _is_broader(
    entry: Entry, other: Entry, examples: Callable[[Entry], list[PhraseFinder]]
) -> bool:
    """Its criteria take the other's examples, and the other's do not take all of its own."""
    own, theirs = entry.claim, other.claim
    if entry is other or entry.is_harmless != other.is_harmless:
        return False
    if not (own.is_by_criteria and theirs.is_by_criteria and examples(other)):
        return False
    if not all(example.satisfies(own.profile) for example in examples(other)):
        return False
    if not examples(entry):
        return own.detail < theirs.detail
    return not all(example.satisfies(theirs.profile) for example in examples(entry))


def _is_twin(entry: Entry, better: Entry) -> bool:
    """Two cases whose phrases say as much of the line: their curators meant both."""
    return entry.claim.is_by_criteria and entry.claim.detail == better.claim.detail


def _is_too_close(entry: Entry, better: Entry) -> bool:
    if better.claim.is_by_criteria or better.applicability.applies != entry.applicability.applies:
        return False
    return better.claim.score - entry.claim.score < thresholds.TIE_MARGIN
