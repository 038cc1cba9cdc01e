"""From a pasted log or thread to a draft, or to one more example of a case."""

from collections.abc import Mapping
from typing import Any

from django.contrib import messages
from django.core import signing
from django.core.exceptions import BadRequest, PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from rest_framework.serializers import ValidationError

from kb.admin.editor import Editor, blank_case
from kb.admin.pages import REFUSALS, author, explain, page, report_answered, require, whole_number
from kb.curation.closing import assign_entry
from kb.curation.drafts import draft_from_text, example_from
from kb.curation.editing import change_case, may_edit, with_examples
from kb.intake import LogRefusedError, read_paste, read_uploads
from kb.matching import match_log
from kb.models import Case

_SALT = "kb.admin.from_log"


def from_log(request: HttpRequest) -> HttpResponse:
    require(request, "kb.add_case")
    title = _("New case from a log")
    if request.method != "POST":
        return page(request, "case/from_log", title)
    if "draft" in request.POST:
        return _after_choosing(request)
    pasted = request.POST.get("log", "")
    try:
        uploads = [(each.name or "", each) for each in request.FILES.getlist("file")]
        logs = read_uploads(uploads).logs if uploads else []
        logs += [read_paste(pasted)] if pasted.strip() or not logs else []
    except LogRefusedError as refusal:
        return page(request, "case/from_log", title, log=pasted, error=str(refusal))
    text = "\n\n".join(log.text for log in logs)
    record = draft_with_example(text)
    answer = match_log(logs)
    if not answer.matches:
        return save_draft(request, record)
    return page(
        request,
        "case/known_log",
        title,
        answer=answer,
        matches=[(each, may_edit(author(request), each.case)) for each in answer.matches],
        example="\n".join(each["text"] for each in record["logs"]),
        draft=signing.dumps(record, salt=_SALT, compress=True),
    )


def draft_with_example(text: str) -> dict[str, Any]:
    """A curator who brings a log wants it kept, whether or not it seems to hold an error."""
    record = draft_from_text(text)
    del record["language"]  # the prose will be in the curator's
    if "logs" not in record:
        record["logs"] = [{"text": example} for example in [example_from(text)] if example]
    for example, versions in zip(record["logs"], record.get("seen_on", []), strict=False):
        example["environment"] = versions
    return record


def save_draft(request: HttpRequest, record: Mapping[str, Any], entry_id: int = 0) -> HttpResponse:
    # The curator is about to write a fix, and should not have to remember the status too.
    record = {**record, "resolution_status": Case.ResolutionStatus.SUGGESTED.value}
    try:
        draft = change_case(blank_case(), record, author=author(request), reason=_("From a log"))
    except ValidationError as refusal:
        editor = Editor(request, blank_case(), entry_id=entry_id)
        return editor.show_proposal(record, explain(refusal))
    assign_entry(entry_id, draft)
    messages.success(request, _("The draft was saved. Check its signature, then write the fix."))
    return redirect("admin:kb_case_change", draft.pk)


def attach(
    request: HttpRequest, case: Case, examples: list[dict[str, Any]], entry_id: int = 0
) -> HttpResponse:
    """If the case would then miss its own example, the editor opens to widen the signature."""
    record, reason = with_examples(case, examples), _("Added an example")
    try:
        saved = change_case(case, record, author=author(request), reason=reason)
    except PermissionDenied:
        raise
    except REFUSALS as refusal:
        editor = Editor(request, case, revision=case.revision, reason=reason, entry_id=entry_id)
        return editor.show_proposal(record, _("Not saved yet. %s") % explain(refusal))
    assign_entry(entry_id, saved)
    messages.success(request, _("The log is now an example of this case."))
    report_answered(request)
    return redirect("admin:kb_case_change", saved.pk)


def _after_choosing(request: HttpRequest) -> HttpResponse:
    try:
        record = signing.loads(request.POST["draft"], salt=_SALT)
    except signing.BadSignature as error:
        raise BadRequest from error
    if "case" not in request.POST:
        return save_draft(request, record)
    case = get_object_or_404(Case, pk=whole_number(request.POST["case"]))
    return attach(request, case, record["logs"])
