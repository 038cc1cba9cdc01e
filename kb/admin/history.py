"""A case's versions, going back to one, and bringing back a deleted case."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from rest_framework.serializers import ValidationError

from kb.admin.differences import differences
from kb.admin.editor import Editor
from kb.admin.pages import author, explain, page, report_answered, require, whole_number
from kb.curation.editing import PUBLISH, change_case, may_edit, may_touch, new_draft
from kb.curation.restoring import Restored, merged_with, restore_case, undo_merge
from kb.models import Case, CaseAlias, CaseRemains
from kb.records import RECORD_FIELDS, EditConflictError

_PAGE_SIZE = 20
_DELETION = "-"


def case_history(request: HttpRequest, case_id: int) -> HttpResponse:
    versions = _versions(case_id)
    if not (latest := versions.first()):
        raise Http404
    case = Case.objects.filter(pk=case_id).first()
    shown = Paginator(versions, _PAGE_SIZE).get_page(request.GET.get("page"))
    listed = list(versions[shown.start_index() - 1 : shown.end_index() + 1])
    earlier = [*(version.instance for version in listed[1:]), None]
    merged = CaseAlias.objects.filter(former_id=case_id).first()
    may_unmerge = author(request).has_perms([PUBLISH, "kb.change_case"])
    duplicates = CaseRemains.objects.filter(merged_into=case_id)
    merges = dict(duplicates.values_list("merge_revision", "pk")) if case and may_unmerge else {}
    return page(
        request,
        "case/history",
        _("History of %s") % latest.title,
        case=case,
        case_id=case_id,
        latest=latest,
        merged_into=merged.case if merged else None,
        shown=shown,
        can_unmerge=may_unmerge and merged_with(case_id).exists(),
        versions=[
            (version, differences(before, version.instance), merges.get(version.revision))
            for version, before in zip(listed[:_PAGE_SIZE], earlier, strict=False)
        ],
        can_revert=not merged and _may_revert(request, case, latest),
    )


@require_POST
def revert(request: HttpRequest, case_id: int) -> HttpResponse:
    """The content goes back; whether readers see the case stays as it is."""
    versions = _versions(case_id)
    version = get_object_or_404(versions, history_id=whole_number(request.POST.get("version")))
    case, latest = Case.objects.filter(pk=case_id).first(), versions.first()
    if not _may_revert(request, case, latest):
        raise PermissionDenied
    if case is None:
        return _restore(request, version)
    record = {name: getattr(version, name) for name in RECORD_FIELDS if name != "state"}
    reason = _("Went back to revision %d") % version.revision
    revision = whole_number(request.POST.get("revision"))
    try:
        change_case(case, record, author=author(request), reason=reason, revision=revision)
    except EditConflictError as refusal:
        messages.error(request, explain(refusal))
        return redirect("admin:kb_case_history", case_id)
    except ValidationError as refusal:
        editor = Editor(request, case, {}, revision, reason)
        return editor.show_proposal(record, _("Not saved yet. %s") % explain(refusal))
    messages.success(request, reason)
    report_answered(request)
    return redirect("admin:kb_case_change", case_id)


@require_POST
def unmerge(request: HttpRequest, case_id: int) -> HttpResponse:
    """`case_id` is that of any of the merge's duplicates."""
    try:
        restored = undo_merge(case_id, author=author(request))
    except (EditConflictError, ValidationError) as refusal:
        messages.error(request, f"{_('The merge was not undone.')} {explain(refusal)}")
        return redirect("admin:kb_case_history", case_id)
    kept, *duplicates = restored.cases
    links = format_html_join(
        ", ",
        '<a href="{}">{}</a>',
        ((reverse("admin:kb_case_change", args=[each.pk]), each.title) for each in duplicates),
    )
    message = _("The merge was undone. Back with their votes and addresses: {cases}")
    messages.success(request, format_html(message, cases=links))
    if restored.edited:
        labels = (
            str(each.verbose_name) for each in Case._meta.fields if each.name in restored.edited
        )
        message = _("Edited since the merge, and so left as they are: %s. Check them.")
        messages.warning(request, message % ", ".join(labels))
    _report_lost(request, restored)
    report_answered(request)
    return redirect("admin:kb_case_change", kept.pk)


def deleted_cases(request: HttpRequest) -> HttpResponse:
    require(request, "kb.view_case")
    deletions = Case.history.filter(history_type=_DELETION).exclude(id__in=Case.objects.all())
    later = Case.history.filter(id=OuterRef("id"), history_id__gt=OuterRef("history_id"))
    pages = Paginator(deletions.exclude(Exists(later)), 5 * _PAGE_SIZE)
    return page(
        request, "case/deleted", _("Deleted cases"), shown=pages.get_page(request.GET.get("page"))
    )


def _restore(request: HttpRequest, version: Any) -> HttpResponse:
    reason = _("Restored revision %d") % version.revision
    try:
        if CaseAlias.objects.filter(former_id=version.id).exists():
            raise EditConflictError  # it has been merged since the page was opened
        restored = restore_case(version, author=author(request), reason=reason)
    except EditConflictError as refusal:
        messages.error(request, explain(refusal))
        return redirect("admin:kb_case_history", version.id)
    except ValidationError as refusal:
        record = {name: getattr(version, name) for name in RECORD_FIELDS if name != "state"}
        editor = Editor(request, new_draft(), reason=reason)
        return editor.show_proposal(record, _("Not saved yet. %s") % explain(refusal))
    messages.success(
        request, _("The case is back as a draft. Readers see it once it is published.")
    )
    _report_lost(request, restored)
    return redirect("admin:kb_case_change", version.id)


def _report_lost(request: HttpRequest, restored: Restored) -> None:
    if restored.lost_slugs:
        message = _("Other cases have taken these addresses meanwhile: %s")
        messages.warning(request, message % ", ".join(restored.lost_slugs))


def _versions(case_id: int) -> Any:
    return Case.history.filter(id=case_id).order_by("-history_id")


def _may_revert(request: HttpRequest, case: Case | None, latest: Any) -> bool:
    user = author(request)
    if case:
        return may_edit(user, case)
    return user.has_perm("kb.add_case") and may_touch(user, latest.instance)
