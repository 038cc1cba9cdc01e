"""Keeps what belonged to a case when it goes, by any route, and gives it back with the case."""

from typing import Any

from django.db.models import Q, QuerySet

from kb.models import Case, CaseAlias, CaseRemains, Feedback, InboxEntry, Review

Belongings = dict[str, Any]


def belongings_of(case: Case) -> Belongings:
    review = Review.objects.filter(case=case).first()
    return {
        "votes": votes_in(Feedback.objects.filter(case=case)),
        "addresses": [
            {"slug": case.slug, "former_id": None},
            *CaseAlias.objects.filter(case=case).values("slug", "former_id"),
        ],
        "reviewed_at": review.reviewed_at.isoformat() if review else None,
        "entries": list(InboxEntry.objects.filter(case=case).values_list("pk", flat=True)),
    }


def votes_in(feedback: QuerySet[Feedback]) -> list[dict[str, Any]]:
    votes = feedback.values("voter", "outcome", "environment", "given_at")
    return [{**vote, "given_at": vote["given_at"].isoformat()} for vote in votes]


def keep_remains(instance: Case, **_: Any) -> None:
    """Runs before a case is deleted."""
    defaults = {"belongings": belongings_of(instance), "merged_into": None, "merge_revision": None}
    CaseRemains.objects.update_or_create(defaults, pk=instance.pk)


def give_back(instance: Case, created: bool, raw: bool, **_: Any) -> None:
    """Runs after a case is saved, which may be a deleted one that has its id again."""
    case = instance
    remains = CaseRemains.objects.filter(pk=case.pk).first() if created and not raw else None
    if remains is None:
        return
    belongings = remains.belongings
    add_votes(case, belongings["votes"])
    if belongings["reviewed_at"]:
        Review.objects.update_or_create({"reviewed_at": belongings["reviewed_at"]}, case=case)
    unclaimed = Q(case=None) | Q(case=remains.merged_into)
    InboxEntry.objects.filter(unclaimed, pk__in=belongings["entries"]).update(case=case)
    for address in belongings["addresses"]:
        if not Case.objects.named(address["slug"]):
            is_back = Case.objects.filter(pk=address["former_id"]).exists()
            former_id = None if is_back else address["former_id"]
            case.aliases.create(slug=address["slug"], former_id=former_id)
    remains.delete()


def taken_addresses(case_id: int) -> list[str]:
    """Those of a deleted case that lead to another by now."""
    remains = CaseRemains.objects.filter(pk=case_id).first()
    slugs = (each["slug"] for each in (remains.belongings["addresses"] if remains else ()))
    return [slug for slug in slugs if Case.objects.named(slug)]


def add_votes(case: Case, votes: list[dict[str, Any]]) -> None:
    """A reader's vote that the case already has is the later one, and stays."""
    Feedback.objects.bulk_create(
        (Feedback(case=case, **vote) for vote in votes), ignore_conflicts=True
    )
