"""What the cases know of a query's words: how rare each is, and what an unknown one may be."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from whoosh.support.levenshtein import damerau_levenshtein

from kb.search.engine import Reading, Source
from kb.search.words import Terms, TypedWord
from kb.words.english import is_english

_COMPLETED = 0.7  # the worth of a longer word that has the typed one in it
_MIN_SIZE = 100  # among fewer cases, a word that several have is not yet a common one
_MAX_COMPLETIONS = 20
_MAX_CANDIDATES = 100
# "dokcer", but not EI0006 or 507035, where another digit is another error
_RESPELLABLE = re.compile(r"(?!.{0,60}\d{3})[a-z]{2}[a-z\d]{2,60}")


class Lexicon:
    def __init__(self, sources: Sequence[Source], size: int) -> None:
        self._sources, self._size = sources, max(size, _MIN_SIZE)
        self._counts: Counter[str] = Counter()

    def learn(self, terms: Iterable[str]) -> None:
        """Count many terms at once: on OpenSearch each call is a request."""
        if new := set(terms) - self._counts.keys():
            self._counts.update(dict.fromkeys(new, 0))
            for source in self._sources:
                self._counts.update(source.count(new))

    def has(self, term: str) -> bool:
        return self._counts[term] > 0

    def rarity(self, term: str) -> float:
        return self._rarity(self._counts[term])

    def rarity_of_share(self, share: float) -> float:
        """That of a word which this share of the cases have, and at least one."""
        return self._rarity(max(1, round(share * self._size)))

    def is_doubtful(self, word: TypedWord) -> bool:
        """Whether it may be a part of a longer word, or mistyped."""
        if word.is_slang:
            return False
        if word.is_ideograph or word.text[0].isdigit():
            return bool(word.text) and not word.text.isdigit()  # 慢, 8.0 or 910b
        single = (terms[0] for terms in word.readings if len(terms) == 1)
        return len(word.text) > 2 and not any(map(self.has, single)) and not is_english(word.text)

    def completions(self, word: TypedWord) -> dict[Terms, float]:
        """The longer words that have it, as readings."""
        text = word.text
        longer = {each for source in self._sources for each in source.containing(text)}
        if text[0].isdigit():
            # 8.0 may be 8.0.rc2, and 910b an ascend910b3, but 2.1 is neither 12.1 nor 2.10.
            whole = re.compile(rf"\D{{0,20}}{re.escape(text)}(?!(?<=\d)\d)")
            longer = set(filter(whole.match, longer))
        elif len(text) == 3:
            longer = {each for each in longer if each.startswith(text)}
        self.learn(shortest := sorted(longer, key=lambda each: (len(each), each))[:_MAX_CANDIDATES])
        commonest = sorted(filter(self.has, shortest), key=lambda each: -self._counts[each])
        return {(each,): _COMPLETED for each in commonest[:_MAX_COMPLETIONS]}

    def spelling(self, word: TypedWord) -> str:
        """The likeliest word within a slip or two, or ""."""
        text = word.text
        if not _RESPELLABLE.fullmatch(text) or any(map(self._count, word.readings)):
            return ""
        slips = 1 if len(text) < 8 else 2
        near = {each for source in self._sources for each in source.resembling(text, slips)}
        distances = {each: damerau_levenshtein(text, each, slips) for each in near}
        self.learn(close := [each for each in near if distances[each] <= slips])
        return min(
            filter(self.has, close),
            key=lambda each: (distances[each], -self._counts[each], each),
            default="",
        )

    def weigh(self, word: TypedWord) -> tuple[list[Reading], float]:
        """The readings that some case has, with their boosts, and the word's rarity."""
        counts = {terms: count for terms in word.readings if (count := self._count(terms))}
        # A rare form of a common word is no more telling than the word.
        whole = [count for terms, count in counts.items() if len(terms) == 1]
        rarity = self._rarity(max(whole or counts.values(), default=0))
        readings: list[Reading] = []
        for terms, count in counts.items():
            # With one neighbour a character may make a common word, and with the other a rare one.
            own = self._rarity(count) if word.is_ideograph and not word.text else rarity
            boost = word.size * word.readings[terms] * own
            readings.append(dict.fromkeys(terms, boost / len(terms)))
        return readings, rarity

    def _count(self, terms: Terms) -> int:
        return min(self._counts[term] for term in terms)

    def _rarity(self, count: int) -> float:
        """BM25's inverse document frequency."""
        return math.log(1 + (max(self._size - count, 0) + 0.5) / (count + 0.5))
