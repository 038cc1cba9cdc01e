"""Readers' word on whether a case helped."""

from collections import Counter
from collections.abc import Mapping

from django.db.models import Count
from django.utils import timezone
from django.utils.crypto import salted_hmac

from kb.curation.environments import storable_versions
from kb.curation.prompt_writes import prompt_write
from kb.models import Case, Feedback

_MAX_VOTES_READ = 1000


def record_feedback(
    case: Case, outcome: str, environment: Mapping[str, str], voter: str, *earlier_names: str
) -> bool:
    """A voter's later word on a case replaces the earlier. Whether the vote has versions."""
    vote = {"outcome": Feedback.Outcome(outcome), "given_at": timezone.now()}
    # A second click, from a page that knows no versions, keeps those of the first.
    stated = {"environment": versions} if (versions := storable_versions(environment)) else {}
    with prompt_write():
        case.feedback.filter(voter__in=[_hashed(name) for name in earlier_names]).delete()
        stored, _is_new = case.feedback.update_or_create(
            voter=_hashed(voter), defaults=vote | stated
        )
    return bool(stored.environment)


def _hashed(voter: str) -> str:
    return salted_hmac("kb.feedback", voter, algorithm="sha256").hexdigest()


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
