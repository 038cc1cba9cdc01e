"""Tries a curator's criteria on a log."""

import re
from collections.abc import Callable

from kb.matching import thresholds
from kb.matching.claim import Claim, Sighting
from kb.signatures.clauses import Specificity
from kb.signatures.folding import fold
from kb.signatures.log import Log
from kb.signatures.messages import MAX_QUOTE, Message, Severity, quote
from kb.signatures.phrases import Place, locate_phrase
from kb.signatures.profile import Phrase, Profile

_MAX_SIGHTINGS = 6


class PhraseFinder:
    """Looks for each phrase once, however many cases have it."""

    def __init__(self, log: Log, is_past: Callable[[int], bool] | None = None) -> None:
        self.log, self._is_past = log, is_past
        self.has_met_a_quote = False
        self._found: dict[str, Place | None] = {}

    def place_of(self, phrase: Phrase) -> Place | None:
        if phrase.text not in self._found:
            place = locate_phrase(self.log, phrase.text, phrase.pieces, self._is_past)
            self._found[phrase.text] = place
            self.has_met_a_quote |= place is not None and place.is_quoted
        return self._found[phrase.text]

    def has(self, phrase: Phrase) -> bool:
        return self.place_of(phrase) is not None

    def only_quotes(self, phrase: Phrase) -> bool:
        place = self.place_of(phrase)
        return place is not None and place.is_quoted and not phrase.may_be_quoted

    def says(self, phrase: Phrase) -> bool:
        place = self.place_of(phrase)
        return place is not None and (phrase.may_be_quoted or not place.is_quoted)

    def rules_out(self, profile: Profile) -> bool:
        """A veto counts in a payload too: a request's settings may be what tells cases apart."""
        return any(map(self.has, profile.criteria.vetoes))

    def veto(self, profile: Profile) -> Sighting | None:
        phrase = next(filter(self.has, profile.criteria.vetoes), None)
        return _sighting(self, phrase) if phrase else None

    def satisfies(self, profile: Profile) -> bool:
        return not self.lacks(profile) and not self.rules_out(profile)

    def lacks(self, profile: Profile) -> list[str]:
        missing = [each.text for each in profile.criteria.required if not self.says(each)]
        choices = profile.criteria.choices
        if choices and not any(map(self.says, choices)):
            missing.append(choices[0].text)
        return missing


def claim_by_criteria(case_id: int, profile: Profile, finder: PhraseFinder) -> Claim | None:
    """A claim if the criteria are met, or their most telling phrase is there without the rest."""
    required, choices = profile.criteria.required, profile.criteria.choices
    claim = _claim(case_id, profile, finder)
    if claim or not finder.has_met_a_quote:
        return claim
    if quoted := list(filter(finder.only_quotes, (*required, *choices))):
        sightings = (_sighting(finder, quoted[0]),)
        return Claim(case_id, profile, finder.log, 0, sightings, 0, is_only_quoted=True)
    return None


def _claim(case_id: int, profile: Profile, finder: PhraseFinder) -> Claim | None:
    required, choices = profile.criteria.required, profile.criteria.choices
    found = [each for each in required if finder.says(each)]
    chosen = sorted(filter(finder.says, choices), key=_detail, reverse=True)
    telling = [each for each in found + chosen if not each.is_wrapper]
    if not found and not chosen:
        return None
    missing = finder.lacks(profile)
    detail = sum(map(_detail, found + chosen[:1]))
    whole = sum(map(_detail, required)) + max(map(_detail, chosen[:1] or choices), default=0)
    if missing and (
        detail < thresholds.MIN_CRITERIA_SHARE * whole
        or not any(_is_said(finder, each) for each in telling)
    ):
        return None
    sightings = [_sighting(finder, each) for each in (telling or found + chosen)[:_MAX_SIGHTINGS]]
    sightings.sort(key=_most_decisive_first)
    is_met = bool(telling) and not missing
    return Claim(
        case_id,
        profile,
        finder.log,
        score=1 - (1 - thresholds.CRITERIA_SCORE) / (1 + detail / thresholds.HALF_DETAIL)
        if is_met
        else thresholds.PARTIAL_CRITERIA_SCORE * detail / whole,
        sightings=tuple(sightings),
        detail=detail,
        missing=tuple(missing),
        has_only_wrappers=not telling,
    )


def _detail(phrase: Phrase) -> float:
    return phrase.weight


def _is_said(finder: PhraseFinder, phrase: Phrase) -> bool:
    """In a message. A phrase in a line's prefix or in a frame only tells where a failure was."""
    message = _sighting(finder, phrase).message
    folded = fold(message.text).decode()
    return message.severity is not Severity.STACK and all(each in folded for each in phrase.pieces)


def _most_decisive_first(sighting: Sighting) -> tuple[bool, bool, bool, int]:
    message = sighting.message
    return (
        message.severity is Severity.STACK,
        message.specificity < Specificity.RETURN,
        message.severity < Severity.LOGGED,
        message.index,
    )


def _sighting(finder: PhraseFinder, phrase: Phrase) -> Sighting:
    log, place = finder.log, finder.place_of(phrase)
    assert place is not None
    index = place.line
    words = " ".join(phrase.pieces).split()
    messages = log.messages_on(index) or [Message(index, log.line(index), Severity.QUIET)]

    def fitness(message: Message) -> tuple[int, Severity]:
        folded = fold(message.text).decode()
        return sum(word in folded for word in words), message.severity

    message = max(messages, key=fitness)
    if fitness(message)[0] == len(words) and len(message.text) <= MAX_QUOTE:
        return Sighting(message, message.quote)
    # The phrase lies far into a long message, or across the pieces of a line.
    text = message.text if fitness(message)[0] == len(words) else log.line(index)
    found = re.search(r"\W{0,4}".join(map(re.escape, words[:3])), text, re.IGNORECASE)
    return Sighting(message, quote(text, found.start() if found else None))
