"""The phrases that a reduced log must keep for this catalogue."""

import json
from collections.abc import Iterator
from functools import lru_cache

from django.db.models import Count, Max

from kb.models import Case
from kb.models.derived import CaseDigest, ChangeCounter
from kb.models.upkeep import profile_of
from kb.packs import rules_digest
from kb.reducing import Watched, WatchList
from kb.signatures.folding import fold


def watch_list(trial: Case | None = None) -> WatchList:
    """It is built again only after a change to the cases or the rules."""
    stored = _stored(
        ChangeCounter.objects.values_list("number", flat=True).first(),
        *Case.objects.aggregate(Count("pk"), Max("updated_at")).values(),
        rules_digest(),
    )
    if trial is None:
        return stored
    return WatchList([*stored.phrases, *_phrases(profile_of(trial).to_json())])


@lru_cache(maxsize=1)
def _stored(*_state: object) -> WatchList:
    published = CaseDigest.objects.filter(case__state=Case.State.PUBLISHED)
    profiles = published.values_list("profile", flat=True).iterator()
    return WatchList(phrase for each in profiles for phrase in _phrases(each))


def _phrases(profile_json: str) -> Iterator[Watched]:
    profile = json.loads(profile_json)
    criteria = profile["criteria"]
    for phrases in criteria.values():
        yield from (Watched(each["text"], tuple(each["pieces"])) for each in phrases)
    if not criteria["required"] and not criteria["choices"]:
        # It goes by its examples, whose deciding line may have no word of failure.
        for expected in profile["expected"][:1]:
            pieces = (fold(part).decode() for part in expected["text"].split("*"))
            yield Watched(expected["text"], tuple(filter(str.strip, pieces)))
