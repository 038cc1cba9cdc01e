"""The one way in which the admin and the API change a case: rights, checks, the conflict guard."""

import copy
import re
from collections.abc import Mapping
from itertools import count
from typing import Any, Protocol

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils.translation import gettext as _

from kb.matching.trial import check_publishable
from kb.models import Case, ChangeCounter
from kb.records import CaseRecord, EditConflictError, apply_record, save_case, slug_for, to_record

PUBLISH = "kb.publish_case"


class Editor(Protocol):
    """A user, or the caller of the API, whose key may allow less than its owner's account."""

    def has_perm(self, perm: str, /) -> bool: ...


def may_touch(user: Editor, case: Case) -> bool:
    return case.state == Case.State.DRAFT or user.has_perm(PUBLISH)


def may_edit(user: Editor, case: Case) -> bool:
    needed = "kb.add_case" if case._state.adding else "kb.change_case"
    return user.has_perm(needed) and may_touch(user, case)


def may_delete(user: Editor, case: Case) -> bool:
    return user.has_perm(PUBLISH) or not was_ever_shown(case)


def was_ever_shown(case: Case) -> bool:
    """Then readers may have links to it and votes on it, even while it is a draft again."""
    shown = Case.history.filter(id=case.pk).exclude(state=Case.State.DRAFT)
    return case.state != Case.State.DRAFT or shown.exists()


def deletion_refusal() -> str:
    return _("Only a curator may delete a case that has ever been published.")


def new_draft() -> Case:
    return Case(state=Case.State.DRAFT)


def change_case(
    case: Case,
    record: Mapping[str, Any],
    *,
    author: User,
    reason: str = "",
    revision: int | None = None,
    always: bool = False,
) -> Case:
    """Save the record's fields and return the result; `case` itself is left as it was.

    With `always` the history gets an entry even if no field changes.
    Raises PermissionDenied, ValidationError, or EditConflictError if the stored case is no
    longer `case`, or not at the `revision` that the author saw.
    """
    check_editable(author, case)
    if not case._state.adding and revision not in (None, case.revision):
        raise EditConflictError
    fields = CaseRecord().run_validation(record)
    changed = apply_record(copy.copy(case), fields)
    if not fields.get("slug", case.slug):
        changed.slug = _free_slug(changed)
    store_change(case, changed, editor=author, author=author, reason=reason, always=always)
    return changed


def check_editable(editor: Editor, case: Case) -> None:
    if not may_edit(editor, case):
        raise PermissionDenied(_("Only a curator may change a case that is not a draft."))


def store_change(
    case: Case,
    changed: Case,
    *,
    editor: Editor,
    author: User | None,
    reason: str,
    always: bool = False,
) -> None:
    """`editor` has the rights, and `author` is named in the history."""
    check_editable(editor, case)
    if not may_touch(editor, changed):
        raise PermissionDenied(_("Only a curator may publish or archive a case."))
    check_publishable(changed)
    is_new = case._state.adding
    if always or is_new or to_record(changed) != to_record(case):
        save_case(changed, author=author, reason=reason, revision=None if is_new else case.revision)


def delete_case(
    case: Case, *, author: User | None, reason: str = "", editor: Editor | None = None
) -> None:
    with transaction.atomic():
        ChangeCounter.advance()
        # Read again under the writers' lock: a draft may have been published meanwhile.
        if stored := Case.objects.filter(pk=case.pk).first():
            if not ((editor := editor or author) and may_delete(editor, stored)):
                raise PermissionDenied(deletion_refusal())
            vars(stored).update(_history_user=author, _change_reason=reason)
            stored.delete()


def with_fields(case: Case, fields: Mapping[str, Any]) -> Case:
    """An unsaved copy, to try or to show."""
    changed = copy.copy(case)
    for name, value in fields.items():
        setattr(changed, name, value)
    return changed


def with_examples(case: Case, examples: list[dict[str, Any]]) -> dict[str, Any]:
    """The fields that add these examples, and their versions, to those that the case has."""
    added = {each["text"]: each for each in examples if each["text"] not in case.log_texts}
    seen_on = list(case.seen_on)
    for example in added.values():
        if example.get("environment") and example["environment"] not in seen_on:
            seen_on.append(example["environment"])
    return {"logs": [*case.logs, *added.values()], "seen_on": seen_on}


def has_provisional_slug(case: Case) -> bool:
    """Until readers have seen a case, a slug that was made from its title follows the title."""
    is_made = re.fullmatch(rf"{slug_for(case.title)}(-\d{{1,6}})?", case.slug)  # a-title-2
    return bool(is_made) and not was_ever_shown(case)


def _free_slug(case: Case) -> str:
    stem = slug_for(case.title)
    slugs = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(slug for slug in slugs if Case.objects.named(slug) in (None, case))
