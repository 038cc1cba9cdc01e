"""Tells from a case's history whether a record would undo what was done after it was written."""

import copy
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import PurePath
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from rest_framework.serializers import ValidationError

from kb.exchange.columns import Column
from kb.exchange.likeness import (
    ALIKE,
    Parts,
    differing,
    fields_from,
    is_same_case,
    likeness,
    parts_of,
)
from kb.exchange.marks import state_mark
from kb.exchange.problems import CaseFileError, CheckedRecord, FieldPath
from kb.exchange.record_fields import applied
from kb.models import Case, CaseAlias
from kb.records import apply_record

_MAX_REASON = 100  # the history's column
_DELETION = "-"

Version = Any  # a row of `Case.history`


@dataclass(frozen=True)
class Conflict:
    reason: str
    version: int  # the newest entry of the case's history
    merged: Case | None = None  # the stored case with only the record's own edits
    may_be_taken: bool = True


@dataclass(frozen=True)
class _Start:
    """A state of the case that a record may have been written from."""

    version: Version
    stored: Parts
    proposed: Parts  # with the record applied

    @property
    def edits(self) -> set[FieldPath]:
        return differing(self.stored, self.proposed)


def import_reason(file: str) -> str:
    return (_("Imported from %s") % PurePath(file).name)[:_MAX_REASON]


def later_edits(
    records: Sequence[CheckedRecord], stored: Case, author: User | None
) -> Conflict | None:
    """For the records of one stored case, of which each amends the one before."""
    mark = records[0].record.mark("based_on")
    if not mark and all(each.fields.keys() <= {"slug", "state"} for each in records):
        return None  # an order to publish or to archive, and no copy of the case
    versions = list(Case.history.filter(id=stored.pk).order_by("history_id"))
    if len(versions) < 2:
        return None
    starts = list(_starts(records, versions))
    if not starts:
        return None
    reasons = _import_reasons(records[-1].record.file)
    own = {
        each.history_id
        for each in versions
        if each.history_change_reason in reasons and each.history_user_id == (author and author.pk)
    }
    start = _marked(starts, mark, own) or _nearest(starts)
    now, proposed = parts_of(stored), parts_of(applied(records, stored))
    changed_by = {
        path: later.version
        for earlier, later in pairwise(starts[starts.index(start) :])
        for path in differing(earlier.stored, later.stored)
    }
    undone = {
        path
        for path in changed_by.keys() & differing(start.stored, now) & differing(now, proposed)
        # Whoever goes on editing a file that they have imported replaces only their own words.
        if changed_by[path].history_id not in own
        or any(each.stored.get(path) == proposed.get(path) for each in starts)
    }
    if not undone:
        return None
    last = max((changed_by[path] for path in undone), key=lambda version: version.history_id)
    return Conflict(
        _("It would undo a later change to %(fields)s (%(when)s).")
        % {"fields": _named(undone), "when": _when(last)},
        versions[-1].history_id,
        _merged(stored, start, proposed),
    )


def _starts(records: Sequence[CheckedRecord], versions: Sequence[Version]) -> Iterator[_Start]:
    for version in versions:
        case = version.instance
        case.slug = records[0].fields["slug"]  # a record with the present slug undoes no renaming
        with suppress(CaseFileError):
            yield _Start(version, parts_of(case), parts_of(applied(records, case)))


def _marked(starts: Sequence[_Start], mark: str, own: Collection[int]) -> _Start | None:
    if not (marked := [each for each in starts if mark and state_mark(each.version) == mark]):
        return None
    # The mark fits anew where the file's edit was imported before, and has been undone since.
    later = starts[starts.index(marked[0]) + 1 :]
    repeated = [each for each in later if each.version.history_id in own and not each.edits]
    return (repeated or marked)[-1]


def _nearest(starts: Sequence[_Start]) -> _Start:
    """With no mark, the state that needs the fewest edits, and of those the smallest."""
    fewest = min(len(each.edits) for each in starts)
    tied = [each for each in starts if len(each.edits) == fewest]

    def kept_words(start: _Start) -> float:
        shares = (likeness(start.stored.get(p), start.proposed.get(p)) for p in start.edits)
        return sum(share for share in shares if share >= ALIKE)

    return max(reversed(tied), key=kept_words)


def _merged(stored: Case, start: _Start, proposed: Parts) -> Case | None:
    now = parts_of(stored)
    parts = now | {path: start.proposed.get(path) for path in start.edits}
    parts = {path: value for path, value in parts.items() if value}
    with suppress(ValidationError):
        if parts not in (now, proposed):
            return apply_record(copy.copy(stored), fields_from(parts))
    return None


def removal(checked: CheckedRecord, versions: Sequence[Version]) -> tuple[Conflict, Case] | None:
    """For a slug that no case has now, given the versions that had it, newest first.

    The case is as it last was. A new case may take the slug of a deleted one.
    """
    mark, fields = checked.record.mark("based_on"), checked.fields
    is_issue = checked.record.only_if_new  # its slug alone says which issue it is
    for version in versions:
        if is_issue or state_mark(version) == mark or is_same_case(fields, version):
            last = Case.history.filter(id=version.id).latest("history_id")
            break
    else:
        return None
    if alias := CaseAlias.objects.filter(slug=fields["slug"]).first():
        message = _("It was renamed or merged, and is the case %s now. Use that slug to change it.")
        conflict = Conflict(message % alias.case.slug, last.history_id, may_be_taken=False)
    elif last.history_type == _DELETION:
        reason = _("It would bring back a deleted case (%s).") % _when(last)
        conflict = Conflict(reason, last.history_id)
    else:
        return None
    return conflict, last.instance


def _import_reasons(file: str) -> set[str]:
    reasons = set()
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            reasons.add(import_reason(file))
    return reasons


def _named(paths: Collection[FieldPath]) -> str:
    return ", ".join(sorted(Column(path).header for path in paths))


def _when(version: Version) -> str:
    time = f"{timezone.localtime(version.history_date):%Y-%m-%d %H:%M}"
    told = (time, version.author_name, version.history_change_reason)
    return ", ".join(str(each) for each in told if each)
