"""The page that merges duplicates: choose the case to keep, see the result, confirm."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from kb.admin.boxes import text_boxes, values_of
from kb.admin.case_form import CaseForm, posted_values
from kb.admin.differences import differences
from kb.admin.losses import loss_of
from kb.admin.pages import REFUSALS, author, explain, page, report_answered, require, whole_number
from kb.curation.editing import PUBLISH, with_fields
from kb.curation.merging import may_take_over, merge_cases, merged_record
from kb.matching.trial import publication_problems
from kb.models import Case
from kb.records import EditConflictError

MAX_MERGED = 10


def merge(request: HttpRequest) -> HttpResponse:
    require(request, PUBLISH, "kb.change_case")
    ids = [whole_number(each) for each in request.GET.getlist("case")[: MAX_MERGED + 1]]
    cases = list(Case.objects.filter(pk__in=ids).order_by("pk"))
    if not 2 <= len(cases) <= MAX_MERGED:
        messages.error(request, _("Choose from 2 to %d cases to merge.") % MAX_MERGED)
        return redirect("admin:kb_case_changelist")
    eligible = [case for case in cases if may_take_over(case, cases)]
    chosen = whole_number(request.GET.get("keep"))
    kept = next((case for case in eligible if case.pk == chosen), eligible[0])
    duplicates = [case for case in cases if case != kept]
    revisions = " ".join(f"{case.pk}:{case.revision}" for case in cases)
    proposed = with_fields(kept, merged_record(kept, duplicates))
    values, typed = values_of(proposed), posted_values(request.POST)
    is_stale = request.method == "POST" and request.POST.get("revisions") != revisions
    # What was typed over an earlier proposal would erase the changes made since.
    form = CaseForm(proposed, values if is_stale else values | typed)
    outdated = {name: text for name, text in typed.items() if is_stale and text != values.get(name)}
    if is_stale:
        form.add_error(None, explain(EditConflictError()))
    if request.method == "POST" and "_try" not in request.POST and form.is_valid():
        try:
            merge_cases(kept, duplicates, form.record, author=author(request))
        except REFUSALS as refusal:
            form.add_error(None, explain(refusal))
        else:
            messages.success(request, _("The cases were merged; their old addresses lead here."))
            report_answered(request)
            return redirect("admin:kb_case_change", kept.pk)
    return page(
        request,
        "case/merge",
        _("Merge duplicates"),
        cases=[(case, case in eligible) for case in cases],
        kept=kept,
        form=form,
        revisions=revisions,
        problems=[] if form.errors else publication_problems(form.candidate),
        outdated=text_boxes(outdated),
        losses=[loss_of(case, form.candidate) for case in duplicates],
        changes=differences(kept, form.candidate),
    )
