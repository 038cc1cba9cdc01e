"""The parts of cases that both a pack and a curator have changed, and a curator's word on them."""

from collections.abc import Collection
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from kb.catalogue.cases import merge_of
from kb.catalogue.merging import Part, with_parts
from kb.catalogue.offers import record_of
from kb.curation.editing import change_case
from kb.models import Case, ChangeCounter, InstalledPack, PackCase
from kb.models.packs import Record, edition_of
from kb.records import EditConflictError


@dataclass(frozen=True)
class Conflict:
    entry: PackCase
    case: Case
    parts: list[Part]

    @property
    def stamp(self) -> str:
        """Changes with either side, so that nobody decides on a text that they have not seen."""
        return f"{self.case.revision}-{edition_of(self.entry.record)}-{len(self.parts)}"

    def taking(self, parts: Collection[Part]) -> Record:
        return with_parts(record_of(self.case), self.entry.record, parts)


def waiting_conflicts(case_id: int | None = None) -> list[Conflict]:
    removed = InstalledPack.objects.filter(is_removed=True).values("name")
    entries = PackCase.objects.filter(base__isnull=False).exclude(pack__in=removed)
    if case_id is not None:
        entries = entries.filter(case_id=case_id)
    cases = Case.objects.filter(pk__in=entries.values("case_id")).in_bulk()
    return [
        Conflict(entry, case, parts)
        for entry in entries.order_by("slug")
        if (case := cases.get(entry.case_id)) and (parts := merge_of(entry, case).conflicts)
    ]


def resolve(case_id: int, stamp: str, taken: Collection[Part], *, author: User) -> None:
    """Take the pack's text for these parts and keep ours for the rest. Raises as `change_case`."""
    with transaction.atomic():
        ChangeCounter.advance()
        waiting = waiting_conflicts(case_id)
        if not waiting or waiting[0].stamp != stamp:
            raise EditConflictError
        conflict = waiting[0]
        conflict.entry.base = None
        conflict.entry.save()
        reason = _("Took the text of the pack %s") % conflict.entry.pack
        change_case(conflict.case, conflict.taking(taken), author=author, reason=reason)
