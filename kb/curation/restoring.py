"""Bringing back a deleted case, and undoing a merge."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from kb.curation.editing import PUBLISH, change_case, new_draft, with_fields
from kb.curation.remains import add_votes, taken_addresses
from kb.models import Case, CaseRemains, ChangeCounter
from kb.records import RECORD_FIELDS, EditConflictError, save_case

_LISTS = ("logs", "sources", "seen_on", "captures", "phrasings", "tags", "related")


@dataclass
class Restored:
    cases: list[Case] = field(default_factory=list)
    lost_slugs: list[str] = field(default_factory=list)  # other cases have taken them meanwhile
    edited: list[str] = field(default_factory=list)  # fields changed since the merge, which stay


@transaction.atomic
def restore_case(version: Any, *, author: User, reason: str) -> Restored:
    """As a draft with the content of this entry in its history. It raises as `change_case` does."""
    ChangeCounter.advance()
    if Case.objects.filter(pk=version.id).exists():
        raise EditConflictError
    case = new_draft()
    case.pk, case.revision = version.id, _latest(version.id).revision + 1
    record = {name: getattr(version, name) for name in RECORD_FIELDS if name != "state"}
    lost = taken_addresses(version.id)
    if Case.objects.named(version.slug):
        record["slug"], lost = "", list(dict.fromkeys([version.slug, *lost]))
    case = change_case(case, record, author=author, reason=reason)
    _keep_age(case, version)
    return Restored([case], lost)


def merged_with(case_id: int) -> QuerySet[CaseRemains]:
    """The duplicates of the merge that took this one, if it can be undone."""
    own = CaseRemains.objects.filter(pk=case_id, merged_into__in=Case.objects.values("pk")).first()
    if own is None:
        return CaseRemains.objects.none()
    same = CaseRemains.objects.filter(merged_into=own.merged_into)
    return same.filter(merge_revision=own.merge_revision).order_by("pk")


@transaction.atomic
def undo_merge(duplicate_id: int, *, author: User) -> Restored:
    """The duplicates come back as they were. The kept case is first in the result."""
    if not author.has_perms([PUBLISH, "kb.change_case"]):
        raise PermissionDenied(_("Only a curator may merge cases."))
    ChangeCounter.advance()
    if not (duplicates := list(merged_with(duplicate_id))):
        raise EditConflictError
    kept = Case.objects.get(pk=duplicates[0].merged_into or 0)
    versions = [_latest(each.pk) for each in duplicates]
    reason = _("Undid the merge of %(duplicates)s into %(kept)s") % {
        "duplicates": ", ".join(version.slug for version in versions),
        "kept": kept.slug,
    }
    record, edited = _without_merge(kept, duplicates[0].merge_revision or 0)
    kept = change_case(kept, record, author=author, reason=reason, always=True)
    restored = Restored([kept], edited=edited)
    for remains in duplicates:
        for vote in remains.belongings["votes"]:
            kept.feedback.filter(voter=vote["voter"], given_at=vote["given_at"]).delete()
        kept.aliases.filter(slug__in=[a["slug"] for a in remains.belongings["addresses"]]).delete()
    for remains, version in zip(duplicates, versions, strict=True):
        add_votes(kept, remains.belongings["outvoted"])
        case = with_fields(version.instance, {"revision": version.revision + 1})
        restored.lost_slugs += taken_addresses(case.pk)
        if Case.objects.named(case.slug):
            case.slug = f"{case.slug[:100]}-{case.pk}"
        save_case(case, author=author, reason=reason)
        restored.cases.append(case)
        _keep_age(case, version)
    return restored


def _without_merge(kept: Case, revision: int) -> tuple[Mapping[str, Any], list[str]]:
    """The record that takes the merge's changes back, and the fields where later ones stay."""
    history = Case.history.filter(id=kept.pk).order_by("-history_id")
    before, after = history.filter(revision__lt=revision)[0], history.filter(revision=revision)[0]
    record, edited = {}, []
    for name in RECORD_FIELDS:
        old, merged, now = (getattr(each, name) for each in (before, after, kept))
        if old in (merged, now):
            continue
        if now == merged:
            record[name] = old
        elif name in _LISTS:
            record[name] = [each for each in now if each in old or each not in merged]
            record[name] += [each for each in old if each not in merged and each not in now]
        else:
            edited.append(name)
    return record, edited


def _keep_age(case: Case, version: Any) -> None:
    Case.objects.filter(pk=case.pk).update(created_at=version.created_at)


def _latest(case_id: int) -> Any:
    return Case.history.filter(id=case_id).latest("history_id")
