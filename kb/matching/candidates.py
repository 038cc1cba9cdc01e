"""The few cases that are worth comparing with a log."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import filterfalse, islice

from kb.matching import thresholds
from kb.models.match_keys import MAX_CASES_PER_KEY, TIER_STEP, cases_by_key, stored_profiles
from kb.models.upkeep import DERIVED_VERSION
from kb.signatures.keys import Tier, keys_in
from kb.signatures.log import Log
from kb.signatures.profile import Profile


@dataclass
class Candidate:
    case_id: int
    profile: Profile
    # The log's words that led to it, the rarest first; none if only a curator's phrase did.
    leads: list[bytes] = field(default_factory=list)


def find_candidates(logs: Sequence[Log]) -> list[Candidate]:
    """Every case whose criteria may be met, and those that share the rarest words."""
    tally = _Tally()
    counted: set[int] = set()
    for batch in (batch for log in logs for batch in keys_in(log)):
        for key, entries in cases_by_key(list(filterfalse(counted.__contains__, batch.places))):
            counted.add(key)
            tally.add(batch.text(key), entries)
    leads = tally.leaders()
    return [
        Candidate(case_id, profile, leads.get(case_id, []))
        for case_id, profile in stored_profiles(tally.by_criteria | leads.keys(), DERIVED_VERSION)
    ]


def _rarest_first(vote: tuple[float, bytes]) -> tuple[float, int, bytes]:
    """Among equals a word alone comes first: only names and codes are keys by themselves."""
    weight, text = vote
    return -weight, text.count(b" "), text


class _Tally:
    """Each key shares one vote among the cases that have it."""

    def __init__(self) -> None:
        self.by_criteria: set[int] = set()
        self._totals: defaultdict[int, float] = defaultdict(float)
        self._votes_for: defaultdict[int, list[tuple[float, bytes, list[int]]]] = defaultdict(list)
        self._crowded = 0

    def add(self, text: bytes, entries: list[int]) -> None:
        decisive = bisect_left(entries, Tier.DECISIVE * TIER_STEP)
        supporting = bisect_left(entries, Tier.SUPPORTING * TIER_STEP)
        self.by_criteria.update(entries[:decisive])
        if len(entries) < MAX_CASES_PER_KEY:
            self._vote(text, entries[decisive:supporting], 1, len(entries) - decisive)
            self._vote(
                text, entries[supporting:], thresholds.SUPPORTING_VOTE, len(entries) - decisive
            )
        elif supporting < len(entries):
            self._vote(
                text,
                entries[decisive:supporting],
                thresholds.COMMON_KEY_VOTE,
                supporting - decisive,
            )
        elif self._crowded < thresholds.MAX_CROWDED_KEYS:
            # The list stands for any number of cases; it only helps a log with no rarer word.
            self._crowded += 1
            self._vote(text, entries[decisive:], thresholds.CROWDED_KEY_VOTE, MAX_CASES_PER_KEY)

    def leaders(self) -> dict[int, list[bytes]]:
        totals = self._totals
        ranked = sorted(sorted(totals), key=totals.__getitem__, reverse=True)
        best = ranked[: thresholds.MAX_COMPARED]
        ranked = best + self._rivals(best) if len(ranked) > len(best) else best
        # Beside a clear leader, a case that shares only common words is not worth its time.
        long_shot = totals[ranked[0]] / thresholds.CLEAR_LEAD if ranked else 0
        return {
            case_id: self._leads(case_id)
            for place, case_id in enumerate(ranked)
            if totals[case_id] >= thresholds.ENOUGH_VOTES
            or (place < thresholds.LONG_SHOTS and totals[case_id] >= long_shot)
        }

    def _rivals(self, best: list[int]) -> list[int]:
        """Those that go by the same words as a leader: were they cut, it could never tie."""
        rivals: dict[int, None] = {}
        strong = [each for each in best if self._totals[each] >= thresholds.ENOUGH_VOTES]
        for case_id in strong:
            shared: defaultdict[int, float] = defaultdict(float)
            for vote, _, case_ids in self._votes_for[case_id]:
                for other in case_ids:
                    shared[other] += vote
            enough = thresholds.RIVAL_VOTES * shared[case_id]
            close = (each for each in sorted(shared) if each not in best and shared[each] >= enough)
            rivals.update(dict.fromkeys(islice(close, 1)))
        return list(rivals)

    def _leads(self, case_id: int) -> list[bytes]:
        votes = ((vote, text) for vote, text, _ in self._votes_for[case_id])
        return [text for _, text in sorted(votes, key=_rarest_first)]

    def _vote(self, text: bytes, entries: list[int], weight: float, sharers: int) -> None:
        if entries:
            vote, case_ids = weight / sharers, [entry % TIER_STEP for entry in entries]
            for case_id in case_ids:
                self._totals[case_id] += vote
                self._votes_for[case_id].append((vote, text, case_ids))
