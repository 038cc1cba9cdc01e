"""Requests that write cases. The rules are those of kb.curation.editing."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.utils.http import parse_etags
from django.utils.translation import gettext as _
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.request import Request

from kb.access.callers import Caller
from kb.api.authentication import require
from kb.api.bodies import fields_of
from kb.api.case_data import ADDED_FIELDS, with_original_on_top
from kb.api.errors import Refusal
from kb.curation import editing
from kb.models import Case, ChangeCounter
from kb.presentation.data import Data
from kb.records import RECORD_FIELDS, CaseRecord, apply_record

# A PUT that omits these leaves the case where it is and as visible as it is.
_KEPT = ("slug", "state")


def create_case(request: Request) -> Case:
    caller = require(request, "kb.add_case")
    case = Case(
        state=Case.State.PUBLISHED if caller.has_perm(editing.PUBLISH) else Case.State.DRAFT
    )
    fields = with_original_on_top(
        _checked(request), fields_of(request).get("original_language"), case
    )
    return _store(caller, case, fields)


def change_case(request: Request, slug: str, *, replace: bool) -> Case:
    caller = require(request, "kb.change_case")
    checked = _checked(request)
    with _locked(request, slug) as case:
        editing.check_editable(caller, case)
        fields = with_original_on_top(checked, fields_of(request).get("original_language"), case)
        if replace:
            fields = _blanks(fields) | fields
        return _store(caller, case, fields)


def delete_case(request: Request, slug: str) -> None:
    caller = require(request, "kb.delete_case")
    with _locked(request, slug) as case:
        editing.delete_case(case, editor=caller, author=caller.account, reason=_reason(caller))


def entity_tag(case: Case) -> str:
    return f'"{case.pk}-{case.revision}"'


def _checked(request: Request) -> Data:
    record = {name: value for name, value in fields_of(request).items() if name not in ADDED_FIELDS}
    return dict(CaseRecord().run_validation(record))


def _blanks(fields: Data) -> Data:
    """What a new case would have in the fields that a record omits."""
    blank = Case()
    if not fields.get("resolution"):
        blank.resolution_status = Case.ResolutionStatus.UNRESOLVED
    return {name: getattr(blank, name) for name in RECORD_FIELDS if name not in _KEPT}


@contextmanager
def _locked(request: Request, slug: str) -> Iterator[Case]:
    """Read under the writers' lock, so that two changes to different fields both last."""
    revision: Any = fields_of(request).get("revision")
    if revision is not None and type(revision) is not int:
        raise ValidationError({"revision": [_("Expected a whole number above 0.")]})
    with transaction.atomic():
        ChangeCounter.advance()
        case = Case.objects.named(slug)
        if case is None:
            raise no_such_case(slug)
        if case.slug != slug:
            # After a merge, the old address would change or delete quite another case.
            raise NotFound(_("That case is now %s. Write to its new address.") % case.slug)
        stale = _("The case has changed since you read it, and is at revision %s. Read it again.")
        tags = {
            each.removeprefix("W/") for each in parse_etags(request.headers.get("If-Match", ""))
        }
        if "If-Match" in request.headers and not tags & {"*", entity_tag(case)}:
            raise Refusal(412, "edit_conflict", stale % case.revision)
        if revision not in (None, case.revision):
            raise Refusal(409, "edit_conflict", stale % case.revision)
        yield case


def no_such_case(slug: str) -> NotFound:
    return NotFound(_("There is no case %s.") % slug[:120])


def _store(caller: Caller, case: Case, fields: Data) -> Case:
    changed = apply_record(copy.copy(case), fields)
    editing.store_change(
        case, changed, editor=caller, author=caller.account, reason=_reason(caller)
    )
    return changed


def _reason(caller: Caller) -> str:
    return f"API key {caller.key}" if caller.key else "API"
