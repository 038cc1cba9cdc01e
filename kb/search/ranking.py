"""Adds up a plan's scores, for the sources that live in this process.

Whoosh's own queries find the best few as fast, but take several times as long to tell which cases
have enough of the words. `python -m benchmarks.search` times both.
"""

import heapq
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property

from kb.search.documents import Document
from kb.search.engine import Plan, Ranking, Reading, Scope
from kb.search.vocabulary import Vocabulary, lines_of

Postings = Mapping[int, float]  # impact by case id


class LocalSource(ABC):
    vocabulary: Vocabulary

    @abstractmethod
    def postings(self, term: str) -> Postings: ...

    def containing(self, fragment: str) -> Iterable[str]:
        return self.vocabulary.containing(fragment)

    def resembling(self, word: str, slips: int) -> Iterable[str]:
        return self.vocabulary.resembling(word, slips)

    def rank(self, plan: Plan, scope: Scope, limit: int) -> Ranking:
        scores, shares = defaultdict[int, float](float), defaultdict[int, int](int)
        for word in plan.words:
            for case, score in self._best_of(word.readings).items():
                scores[case] += score
                shares[case] += word.share
        found = {case for case, share in shares.items() if share >= plan.needed} - scope.without
        for term in scope.terms:
            found &= self.postings(term).keys()
        if scope.within is not None:
            found &= scope.within
        for term, boost in plan.bonuses.items() if found else ():
            impacts = self.postings(term)
            for case in impacts.keys() & found:
                scores[case] += boost * impacts[case]
        best = heapq.nlargest(limit, sorted(found), key=scores.__getitem__)
        return Ranking(len(found), [(scores[case], case) for case in best])

    def _best_of(self, readings: Iterable[Reading]) -> dict[int, float]:
        best, *others = sorted(map(self._scores, readings), key=len, reverse=True)
        for scores in others:
            best |= {case: score for case, score in scores.items() if score > best.get(case, 0)}
        return best

    def _scores(self, reading: Reading) -> dict[int, float]:
        """Of the cases that have all its terms."""
        lists = [(self.postings(term), boost) for term, boost in reading.items()]
        (impacts, boost), *others = sorted(lists, key=lambda each: len(each[0]))
        scores = {case: boost * impact for case, impact in impacts.items()}
        for impacts, boost in others:
            scores = {
                case: scores[case] + boost * impacts[case] for case in scores if case in impacts
            }
        return scores


class LooseCases(LocalSource):
    """A few cases straight from the database."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self._documents = documents

    def count(self, terms: Collection[str]) -> Mapping[str, int]:
        wanted = set(terms)
        return Counter(term for each in self._documents for term in each.impacts.keys() & wanted)

    def postings(self, term: str) -> Postings:
        return {
            each.case_id: each.impacts[term] for each in self._documents if term in each.impacts
        }

    @cached_property
    def vocabulary(self) -> Vocabulary:  # type: ignore[override]
        return Vocabulary(lines_of(set().union(*(each.impacts for each in self._documents))))


def in_order(scored: Iterable[tuple[float, int]]) -> list[tuple[float, int]]:
    return sorted(scored, key=lambda each: (-each[0], each[1]))
