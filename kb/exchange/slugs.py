"""Slugs for records that have none: the same at every import, and never another case's."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from django.utils.translation import gettext as _

from kb.exchange.likeness import is_same_case, title_key
from kb.exchange.problems import CheckedRecord
from kb.models import Case, CaseAlias
from kb.models.upkeep import BATCH_SIZE
from kb.records import slug_for


def title_of(fields: dict[str, Any]) -> str:
    own = fields.get("translations", {}).get(fields.get("language", "en"), {})
    return str(fields.get("title") or own.get("title") or "")


def give_slugs(records: Sequence[CheckedRecord]) -> list[str]:
    """Returns a warning for each record whose usual slug belongs to a case with another title."""
    unnamed = [(each, _candidates(each)) for each in records if not each.fields.get("slug")]
    titles: dict[str, set[str]] = defaultdict(set)
    for slug, title in _stored_titles([slug for _each, slugs in unnamed for slug in slugs]):
        titles[slug].add(title_key(title))
    for each, slugs in unnamed:
        if own := [slug for slug in slugs if title_key(title_of(each.fields)) in titles[slug]]:
            each.fields["slug"] = own[-1]
    claimed = set()
    for each in records:
        if slug := each.fields.get("slug", ""):
            claimed.add(slug)
            titles[slug].add(title_key(title_of(each.fields)))
    warnings = []
    for each, (usual, other) in unnamed:
        if each.fields.get("slug"):
            continue
        key = title_key(title_of(each.fields))
        is_free = not titles[usual] or key in titles[usual]
        is_own = is_free or (usual not in claimed and _was_retitled(each, usual))
        each.fields["slug"] = slug = usual if is_own else other
        claimed.add(slug)
        titles[slug].add(key)
        if not is_own:
            message = _("%(place)s: another case has the slug %(usual)s, so this one is %(slug)s.")
            warnings.append(message % {"place": each.record.place, "usual": usual, "slug": slug})
    return warnings


def _candidates(checked: CheckedRecord) -> tuple[str, str]:
    title = title_of(checked.fields)
    usual = slug_for(checked.record.stem or title)
    return usual, f"{usual}-{hashlib.sha256(title_key(title).encode()).hexdigest()[:8]}"


def _stored_titles(slugs: list[str]) -> Iterator[tuple[str, str]]:
    """Former titles too: a file may be older than a curator's rewording."""
    for start in range(0, len(slugs), BATCH_SIZE):
        batch = slugs[start : start + BATCH_SIZE]
        yield from Case.objects.filter(slug__in=batch).values_list("slug", "title")
        yield from Case.history.filter(slug__in=batch).values_list("slug", "title")
        yield from CaseAlias.objects.filter(slug__in=batch).values_list("slug", "case__title")


def _was_retitled(checked: CheckedRecord, slug: str) -> bool:
    """Whether the file that the case came from has another title now."""
    versions = Case.history.filter(slug=slug) if checked.record.stem else ()
    return any(is_same_case(checked.fields, version) for version in versions)
