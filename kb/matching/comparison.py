"""Compares one expected clause with the clauses of a log."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from heapq import nlargest
from itertools import islice, pairwise

from kb.matching import thresholds
from kb.signatures import formats
from kb.signatures.clauses import Clause, Specificity, read_clauses
from kb.signatures.expectations import Expected
from kb.signatures.log import Log
from kb.signatures.messages import Message, Severity
from kb.signatures.payloads import own_words
from kb.signatures.terms import STOCK


@dataclass(frozen=True)
class Comparison:
    expected: Expected
    message: Message
    clause: Clause
    fit: float  # how much of the expected clause is there, and in its order: 0 to 1
    distinctiveness: float  # how much that says, where a plain word counts 1
    share: float  # how much of the log's clause it accounts for: 0 to 1
    lacks_required: bool
    lacking: list[str]  # the named words that are not in their place
    contradicts: bool  # the same sentence, about something else

    @property
    def agrees(self) -> bool:
        """A long message may be reworded in part and still be unmistakable."""
        is_long = self.distinctiveness >= thresholds.LONG_CLAUSE
        needed = thresholds.FIT_OF_LONG if is_long else thresholds.FIT_OF_SHORT
        # A short one may be only the common part of a longer message: "cannot allocate memory".
        is_short = self.distinctiveness < thresholds.SHORT_CLAUSE
        is_fragment = is_short and self.share < thresholds.SHARE_OF_SHORT
        return self.fit >= needed and not self.lacks_required and not is_fragment


class ClausePool:
    """The clauses of a log that expected clauses are looked up in."""

    def __init__(self, log: Log, *, reads_payloads: bool = False) -> None:
        self.log = log
        self._reads_payloads = reads_payloads
        self._by_stem: defaultdict[str, list[int]] = defaultdict(list)
        self._clauses: list[tuple[Message, Clause]] = []
        self._known: set[frozenset[str]] = set()
        self._added: set[int] = set()
        self._counts: dict[bytes, int] = {}
        # Only the stack tells one crash from another, or speaks for a paste cut before its error.
        self._reads_stack = any(each.is_crash for each in log.complaints) or all(
            each.severity < Severity.LOGGED for each in log.complaints
        )
        self._add(sorted(log.complaints, key=lambda each: each.severity is Severity.WARNING))

    def follow(self, leads: list[bytes]) -> None:
        """Take in lines that have a case's rarest words, though no word of failure."""
        if len(self.log.folded) > thresholds.LARGE_LOG:
            # What is rare in the catalogue may be on every line of this log.
            leads = sorted(filter(self._count, leads[: thresholds.LEADS_WEIGHED]), key=self._count)
        places = (self._places(lead) for lead in leads)
        for offsets in islice(filter(None, places), thresholds.LEADS_FOLLOWED):
            for offset in offsets:
                self._add(self.log.messages_on(self.log.index_at(offset + 1)))

    def with_code(self, codes: list[str]) -> list[Message]:
        if not codes:
            return []
        return [each for each in self.log.complaints if any(map(codes.__contains__, each.codes))]

    def share_of(self, stems: list[str]) -> float:
        return sum(stem in self._by_stem for stem in stems) / max(
            thresholds.MIN_TITLE_STEMS, len(stems)
        )

    def closest(self, expected: Expected) -> Comparison | None:
        weights = dict(zip(expected.stems, expected.weights, strict=True))
        present = weights.keys() & self._by_stem.keys()
        total = sum(weights.values())
        if sum(map(weights.__getitem__, present)) < thresholds.MIN_OVERLAP * total:
            return None
        heaviest = nlargest(thresholds.LOOKUP_STEMS, sorted(present), key=weights.__getitem__)
        rivals = {place for stem in heaviest for place in self._by_stem[stem]}

        def overlap(place: int) -> tuple[float, int]:
            shared = present & self._clauses[place][1].stems
            return sum(map(weights.__getitem__, shared)), -place

        return _compare(expected, *self._clauses[max(rivals, key=overlap)])

    def _places(self, lead: bytes) -> list[int]:
        needle = b" %b " % lead
        first = self.log.folded.find(needle)
        return sorted({first, self.log.folded.rfind(needle)}) if first >= 0 else []

    def _count(self, lead: bytes) -> int:
        if lead not in self._counts:
            self._counts[lead] = self.log.folded.count(b" %b " % lead)
        return self._counts[lead]

    def _clauses_of(self, message: Message) -> list[Clause]:
        spans = [] if self._reads_payloads else self.log.payloads(message.index)
        if not spans:
            return message.clauses
        messages = self.log.messages_on(message.index)
        texts = own_words(messages, self.log.line(message.index), spans)
        own = next(text for each, text in zip(messages, texts, strict=True) if each is message)
        return read_clauses(own.strip())

    def _add(self, messages: Iterable[Message]) -> None:
        for message in messages:
            if id(message) in self._added:
                continue
            self._added.add(id(message))
            if message.severity is Severity.STACK and (
                not self._reads_stack or formats.is_listing(self.log.line(message.index))
            ):
                continue
            for clause in self._clauses_of(message):
                if (
                    clause.specificity is not Specificity.WRAPPER
                    and clause.words not in self._known
                ):
                    self._known.add(clause.words)
                    for stem in clause.stems:
                        self._by_stem[stem].append(len(self._clauses))
                    self._clauses.append((message, clause))


def _compare(expected: Expected, message: Message, clause: Clause) -> Comparison:
    weights = dict(zip(expected.stems, expected.weights, strict=True))
    clause = _respelt(clause, expected)
    shared = weights.keys() & clause.stems
    coverage = sum(weights[stem] for stem in shared) / sum(weights.values())
    pairs = [pair for pair in pairwise(expected.stems) if shared.issuperset(pair)]
    order = (sum(pair in clause.pairs for pair in pairs) + 0.5) / (len(pairs) + 0.5)
    telling = dict(zip(expected.stems, expected.distinctiveness, strict=True))
    unshared = {term.stem: term.weight for term in clause.terms if term.stem not in shared}
    for stem in nlargest(expected.varying, unshared, key=unshared.__getitem__):
        del unshared[stem]  # it stands where the examples themselves differ
    lacking = [
        stem for stem in expected.required_words if not _has_required(expected, stem, clause)
    ]
    lacks_required = bool(lacking) or not clause.numbers.issuperset(expected.numbers)
    frame = weights.keys() - lacking
    enough = thresholds.SAME_SENTENCE * len(frame)
    is_same_sentence = len(frame) > 1 and len(frame & shared) >= enough
    return Comparison(
        expected,
        message,
        clause,
        fit=coverage * (1 - thresholds.ORDER_WEIGHT * (1 - order)),
        distinctiveness=sum(telling[stem] for stem in shared) + min(expected.varying, 1),
        share=1 - sum(unshared.values()) / clause.substance,
        lacks_required=lacks_required,
        lacking=[expected.required_words[stem] for stem in lacking],
        contradicts=lacks_required
        and is_same_sentence
        and max(unshared.values(), default=0) > STOCK,
    )


def _respelt(clause: Clause, expected: Expected) -> Clause:
    """With the expected stem for each word that stands for it."""
    # Conv3D1 in the example, for a title that names Conv3D, is met by any name with that part.
    akin = {
        term.stem: stem
        for stem, word in expected.required_words.items()
        if word[0] == "*" and stem not in clause.stems
        for term in clause.terms
        if word[1:] in term.word and term.stem not in expected.stems
    }
    # An excerpt may end in mid-word.
    if len(clause.terms) > 1 and (last := clause.terms[-1]).stem not in expected.stems:
        for before, stem in pairwise(expected.stems):
            is_next = (
                before == clause.terms[-2].stem
                and stem not in expected.required_words
                and stem.isalpha()
            )
            if is_next and stem.startswith(last.word):
                akin[last.stem] = stem
    if not akin:
        return clause
    terms = (term._replace(stem=akin.get(term.stem, term.stem)) for term in clause.terms)
    return replace(clause, terms=tuple(terms))


def _has_required(expected: Expected, stem: str, clause: Clause) -> bool:
    """In its place: `DT_DOUBLE` in the list of supported types is not the unsupported one."""
    word = expected.required_words[stem]
    found = {
        term.stem
        for term in clause.terms
        if term.word == word or (word[0] == "*" and (word[1:] in term.word or term.stem == stem))
    }
    if not found or "~" in word:
        return bool(found)
    beside = [pair for pair in pairwise(expected.stems) if stem in pair]
    before = {a for a, b in beside if b == stem} & clause.stems
    after = {b for a, b in beside if a == stem} & clause.stems
    if not (before and after):
        return True
    return any((a in before and b in found) or (a in found and b in after) for a, b in clause.pairs)
