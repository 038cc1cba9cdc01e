"""What the workbench's own pages share."""

from collections.abc import Sequence
from typing import Any, cast

from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db import DatabaseError
from django.http import HttpRequest
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.html import format_html
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from rest_framework.serializers import ValidationError

from kb.curation.closing import assign_entry, review_inbox
from kb.models import Case, InboxEntry
from kb.records import EditConflictError, describe_errors

# The ways in which kb.curation.editing turns a change down.
REFUSALS = (EditConflictError, PermissionDenied, ValidationError)
_MAX_MISSED = 5


def page(request: HttpRequest, name: str, title: str, **context: Any) -> TemplateResponse:
    context = admin.site.each_context(request) | {"title": title} | context
    return TemplateResponse(request, f"admin/kb/{name}.html", context)


def author(request: HttpRequest) -> User:
    """The admin lets nobody in who has not signed in."""
    return cast(User, request.user)


def require(request: HttpRequest, *permissions: str) -> None:
    if not author(request).has_perms(permissions):
        raise PermissionDenied


def whole_number(text: str | None) -> int:
    """An id or a revision from a form; 0, which none has, for anything else."""
    return int(text) if text and text.isdecimal() and len(text) < 19 else 0


def explain(refusal: Exception) -> str:
    if isinstance(refusal, EditConflictError):
        return _("Someone has changed it since this page was opened. Look again, then retry.")
    if isinstance(refusal, ValidationError):
        return " ".join(
            message if path in ("", "signature") else f"{path}: {message}"
            for path, message in describe_errors(refusal.detail)
        )
    return str(refusal)


def report_answered(request: HttpRequest, cases: Sequence[Case] = (), entry_id: int = 0) -> None:
    """Says what a change did to the inbox. `entry_id` is an entry that the first case is for."""
    try:
        if entry_id:
            assign_entry(entry_id, cases[0])
        review = review_inbox()
    except DatabaseError:
        # The change itself is saved, which an error page would deny.
        messages.warning(request, _stale_inbox_notice())
        return
    if count := len(review.answered):
        message = ngettext(
            "%d inbox entry is now answered and was closed.",
            "%d inbox entries are now answered and were closed.",
            count,
        )
        messages.success(request, message % count)
    if count := len(review.reopened):
        message = ngettext(
            "%d inbox entry has lost its answer and is waiting again.",
            "%d inbox entries have lost their answer and are waiting again.",
            count,
        )
        messages.warning(request, message % count)
    missed = InboxEntry.objects.waiting().filter(case__in=cases, case__state=Case.State.PUBLISHED)
    for entry in missed[: 0 if review.unchecked else _MAX_MISSED]:
        url = reverse("admin:kb_inboxentry_change", args=[entry.pk])
        link = format_html('<a href="{}">{}</a>', url, Truncator(entry).chars(80))
        message = _("{entry} is still waiting: its log is not known to match. Check the signature.")
        if entry.is_question:
            message = _("{entry} is still waiting: a search for it does not find the case.")
        messages.warning(request, format_html(message, entry=link))


def refresh_inbox(request: HttpRequest) -> None:
    """Before a page shows the inbox, since an import or the API may have changed its answers."""
    try:
        is_current = not review_inbox().unchecked
    except DatabaseError:
        is_current = False
    if not is_current:
        messages.warning(request, _stale_inbox_notice())


def _stale_inbox_notice() -> str:
    return _("The inbox has not caught up with the latest changes to cases. Look again shortly.")
