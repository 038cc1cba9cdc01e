"""Keeps aliases and derived tables in step with cases, however a case is saved or deleted."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models.signals import post_save, pre_delete, pre_save
from django.dispatch import receiver

from kb.markup import MARKUP_VERSION
from kb.models.active_packs import follow_packs
from kb.models.case import Case, CaseAlias
from kb.models.derived import CaseChange, CaseDigest, CaseFacet, ChangeCounter, MatchKey
from kb.models.facets import facets_of
from kb.models.match_keys import CaseKeys, write_match_keys
from kb.models.packs import PackCase
from kb.models.parallel import map_on_cores
from kb.models.report_causes import rebuild_outdated_reports
from kb.packs import rules_digest
from kb.signatures.profile import EXTRACTOR_VERSION, Profile, build_profile

DERIVED_VERSION = f"{EXTRACTOR_VERSION}.{MARKUP_VERSION}"
BATCH_SIZE = 500


class _Derived(NamedTuple):
    profile: str
    html: dict[str, dict[str, str]]
    facets: list[tuple[str, str]]
    keys: CaseKeys


def profile_of(case: Case) -> Profile:
    texts = case.texts.values()
    return build_profile(
        titles=[text.get("title", "") for text in texts],
        symptoms=[text.get("symptom", "") for text in texts],
        logs=case.log_texts,
        signature=case.signature,
    )


def write_derived(cases: Sequence[Case], *, with_html: bool = True) -> None:
    """Replace all that is derived from these saved cases. Call it inside a transaction.

    Without `with_html`, the prose of a pack's case is rendered when it is first shown.
    """
    ids = [case.pk for case in cases]
    _note_changes(ids)
    follow_packs()  # under the writers' lock, so no pack can change before the commit
    origin = {"version": DERIVED_VERSION, "rules": rules_digest()}
    for table in (CaseDigest, CaseFacet, MatchKey):
        table._default_manager.filter(case_id__in=ids).delete()
    derived = list(zip(cases, map_on_cores(partial(_derive, with_html), cases), strict=True))
    CaseDigest.objects.bulk_create(
        CaseDigest(case_id=case.pk, profile=own.profile, html=own.html, **origin)
        for case, own in derived
    )
    CaseFacet.objects.bulk_create(
        CaseFacet(case_id=case.pk, name=name, value=value)
        for case, own in derived
        for name, value in own.facets
    )
    write_match_keys(
        {case.pk: own.keys for case, own in derived if case.state == Case.State.PUBLISHED}
    )


def rebuild_outdated() -> int:
    """Derive anew what another release or other rules derived, or nothing did; count the cases."""
    follow_packs()
    rebuild_outdated_reports()
    current = CaseDigest.objects.filter(version=DERIVED_VERSION, rules=rules_digest())
    # Two counts read only indexes, where looking for the outdated cases reads every digest.
    if Case.objects.count() == current.count():
        return 0
    outdated = list(Case.objects.exclude(pk__in=current.values("pk")).values_list("pk", flat=True))
    for start in range(0, len(outdated), BATCH_SIZE):
        with transaction.atomic():
            ChangeCounter.advance()
            cases = Case.objects.filter(pk__in=outdated[start : start + BATCH_SIZE])
            write_derived(list(cases), with_html=False)
    return len(outdated)


def _derive(with_html: bool, case: Case) -> _Derived:
    profile = profile_of(case)
    html = case.render() if with_html or not case.pack else {}
    return _Derived(profile.to_json(), html, facets_of(case, profile.codes), CaseKeys.of(profile))


def _note_changes(ids: Iterable[int]) -> None:
    number = ChangeCounter.advance()
    CaseChange.objects.bulk_create(
        [CaseChange(case_id=case_id, number=number) for case_id in ids],
        update_conflicts=True,
        unique_fields=["case_id"],
        update_fields=["number"],
    )


@receiver(pre_save, sender=Case)
def _before_saving(instance: Case, raw: bool, **_: Any) -> None:
    if raw:
        return
    ChangeCounter.advance()
    entry = PackCase.objects.filter(case_id=instance.pk).first() if instance.pk else None
    instance.pack = entry.pack if entry else None
    instance.is_edited = entry is not None and entry.differs_from(instance)
    stored = Case.objects.filter(pk=instance.pk).values("slug", "revision").first()
    if stored is None:
        return
    instance.revision = stored["revision"] + 1
    if stored["slug"] != instance.slug:
        instance.aliases.filter(slug=instance.slug, former_id=None).delete()
        CaseAlias.objects.get_or_create(slug=stored["slug"], defaults={"case": instance})


@receiver(post_save, sender=Case)
def _after_saving(instance: Case, raw: bool, **_: Any) -> None:
    if not raw:
        write_derived([instance])


@receiver(pre_delete, sender=Case)
def _before_deleting(instance: Case, **_: Any) -> None:
    _note_changes([instance.pk])
