"""Folding duplicates into one case, which takes over their examples, feedback and addresses."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _
from rest_framework.serializers import ValidationError

from kb.curation.editing import PUBLISH, change_case, delete_case
from kb.curation.merged_versions import merged_affects, merged_fixed_in
from kb.curation.remains import belongings_of, votes_in
from kb.models import Case, CaseAlias, CaseRemains, ChangeCounter, Feedback, InboxEntry
from kb.models.case import PROSE_FIELDS
from kb.records import EditConflictError
from kb.records.fields import MAX_PROSE_LENGTH

_VISIBILITY: list[str] = [Case.State.DRAFT, Case.State.ARCHIVED, Case.State.PUBLISHED]


def may_take_over(kept: Case, cases: Iterable[Case]) -> bool:
    """Links and matches would be lost in a case that readers see less of."""
    return all(_VISIBILITY.index(kept.state) >= _VISIBILITY.index(each.state) for each in cases)


def merged_record(kept: Case, duplicates: Sequence[Case]) -> dict[str, Any]:
    """Lists, fixes and versions are joined. Other words are the kept case's, unless it has none."""
    cases = [kept, *duplicates]
    aliases = CaseAlias.objects.filter(case__in=cases).values_list("slug", flat=True)
    own_slugs = {*(case.slug for case in cases), *aliases}
    texts: dict[str, dict[str, str]] = {}
    for case in reversed(cases):
        for language, fields in case.written_texts.items():
            texts.setdefault(language, {}).update(each for each in fields.items() if each[1])
    for language, fields in texts.items():
        if "resolution" in fields or (language == kept.language and kept.has_fix):
            fields["resolution"] = _joined_fixes(cases, language)
    own = texts.pop(kept.language)
    return {
        **{name: own.get(name, "") for name in PROSE_FIELDS},
        "component": next((case.component for case in cases if case.component), ""),
        "affects": merged_affects(cases),
        "fixed_in": merged_fixed_in(cases),
        "resolution_status": _fix_status(cases),
        "translations": texts,
        "signature": _either([case.signature for case in cases]),
        "logs": _joined(cases, "logs", "text"),
        "sources": _joined(cases, "sources", "url"),
        "seen_on": _joined(cases, "seen_on"),
        "phrasings": _joined(cases, "phrasings"),
        "captures": _joined(cases, "captures"),
        "tags": _joined(cases, "tags"),
        "related": [slug for slug in _joined(cases, "related") if slug not in own_slugs],
    }


def merge_cases(
    kept: Case, duplicates: Sequence[Case], record: Mapping[str, Any], *, author: User
) -> Case:
    """All or nothing. It raises as `change_case` does, also if a duplicate has changed."""
    if not author.has_perm(PUBLISH):
        raise PermissionDenied(_("Only a curator may merge cases."))
    if not may_take_over(kept, duplicates):
        raise ValidationError(_("Keep a case that readers can see, or links would break."))
    reason = _("Merged %(duplicates)s into %(kept)s") % {
        "duplicates": ", ".join(case.slug for case in duplicates),
        "kept": kept.slug,
    }
    with transaction.atomic():
        ChangeCounter.advance()
        for case in (kept, *duplicates):
            if not Case.objects.filter(pk=case.pk, revision=case.revision).exists():
                raise EditConflictError
        record = {**record, "slug": kept.slug}
        merged = change_case(kept, record, author=author, reason=reason, always=True)
        # Noted before anything moves, since one duplicate's votes can outdate another's.
        belongings = {case: belongings_of(case) for case in duplicates}
        own_votes = votes_in(kept.feedback.all())
        for case in duplicates:
            _move_feedback(case, merged)
            InboxEntry.objects.filter(case=case).update(case=merged)
            case.aliases.update(case=merged)
            CaseAlias.objects.update_or_create(
                slug=case.slug, defaults={"case": merged, "former_id": case.pk}
            )
            delete_case(case, author=author, reason=reason)
            voters = {vote["voter"] for vote in belongings[case]["votes"]}
            outvoted = [vote for vote in own_votes if vote["voter"] in voters]
            CaseRemains.objects.filter(pk=case.pk).update(
                belongings=belongings[case] | {"outvoted": outvoted},
                merged_into=merged.pk,
                merge_revision=merged.revision,
            )
    return merged


def _joined_fixes(cases: Sequence[Case], language: str) -> str:
    joined = ""
    for fix in (case.written_text(language).resolution for case in cases):
        # Without the rule, two numbered lists would run on as one.
        longer = fix if joined in fix else f"{joined}\n\n---\n\n{fix}"
        if fix not in joined and len(longer) <= MAX_PROSE_LENGTH:
            joined = longer
    return joined


def _fix_status(cases: Sequence[Case]) -> str:
    """One fix that was confirmed does not vouch for another that now stands beside it."""
    statuses: dict[str, set[str]] = {}
    for case in (case for case in cases if case.has_fix):
        fix = case.written_text(cases[0].language).resolution
        statuses.setdefault(fix, set()).add(case.resolution_status)
    best = {min(each, key=Case.ResolutionStatus.values.index) for each in statuses.values()}
    if len(best) > 1:
        return Case.ResolutionStatus.SUGGESTED.value
    return next(iter(best), cases[0].resolution_status)


def _joined(cases: Sequence[Case], name: str, key: str = "") -> list[Any]:
    joined: dict[str, Any] = {}
    for item in (item for case in cases for item in getattr(case, name)):
        identity = item[key] if key else sorted(item.items()) if isinstance(item, dict) else item
        joined.setdefault(repr(identity), item)
    return list(joined.values())


def _either(signatures: Sequence[Mapping[str, list[str]]]) -> dict[str, list[str]]:
    """One that holds where any of them does, if `all` and `any` can say so; else the first."""
    written = [each for each in signatures if each.get("all") or each.get("any")]
    if len(written) < 2:
        return dict(written[0] if written else signatures[0])
    required = [each.get("all", []) for each in written]
    common = [phrase for phrase in required[0] if all(phrase in each for each in required)]
    choices = []
    for signature in written:
        rest = [phrase for phrase in signature.get("all", []) if phrase not in common]
        if len(rest) + bool(signature.get("any")) > 1:
            return dict(written[0])
        choices.append(rest or signature.get("any", []))
    return {
        "all": common,
        "any": list(dict.fromkeys(p for each in choices for p in each)) if all(choices) else [],
        "none": list(dict.fromkeys(p for each in written for p in each.get("none", []))),
    }


def _move_feedback(duplicate: Case, kept: Case) -> None:
    """Of a reader who voted on both, the later vote stays."""
    later = Feedback.objects.filter(voter=OuterRef("voter"), given_at__gte=OuterRef("given_at"))
    duplicate.feedback.filter(Exists(later.filter(case=kept))).delete()
    kept.feedback.filter(Exists(later.filter(case=duplicate))).delete()
    duplicate.feedback.update(case=kept)
