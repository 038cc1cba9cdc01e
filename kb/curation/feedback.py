"""Readers' word on whether a case helped."""

from collections import Counter
from collections.abc import Mapping

from django.db.models import Count
from django.utils import timezone
from django.utils.crypto import salted_hmac

from kb.curation.background_writes import backlog
from kb.curation.environments import storable_versions
from kb.models import Case, Feedback

_MAX_VOTES_READ = 1000


def record_feedback(case: Case, outcome: str, environment: Mapping[str, str], voter: str) -> None:
    """A voter's later word on a case replaces the earlier. An unknown outcome is a ValueError."""
    vote = {"outcome": Feedback.Outcome(outcome), "given_at": timezone.now()}
    versions = storable_versions(environment)
    hashed = salted_hmac("kb.feedback", voter, algorithm="sha256").hexdigest()

    def write() -> None:
        if Case.objects.filter(pk=case.pk).exists():
            # A second click, from a page that knows no versions, keeps those of the first.
            stated = {"environment": versions} if versions else {}
            Feedback.objects.update_or_create(case=case, voter=hashed, defaults=vote | stated)

    backlog.write_soon(write)


def vote_counts(case: Case) -> dict[Feedback.Outcome, int]:
    counts = dict(case.feedback.values_list("outcome").annotate(Count("pk")))
    return {outcome: counts[outcome] for outcome in Feedback.Outcome if outcome in counts}


def confirmed_versions(case: Case) -> list[tuple[dict[str, str], int]]:
    """Each environment in which the fix worked and for how many readers, the commonest first.

    Readers who gave no versions are counted under an empty one, which comes last.
    """
    votes = case.feedback.filter(outcome=Feedback.Outcome.FIXED).order_by("-given_at")
    environments = votes.values_list("environment", flat=True)[:_MAX_VOTES_READ]
    counts = Counter(tuple(sorted(each.items())) for each in environments)
    return sorted(
        ((dict(versions), count) for versions, count in counts.most_common()),
        key=lambda each: not each[0],
    )
