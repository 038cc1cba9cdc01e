"""The pages on which a curator chooses between a local edit and a pack's newer text."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from kb.admin.differences import differences
from kb.admin.pages import REFUSALS, author, explain, page, report_answered, require
from kb.catalogue.conflicts import Conflict, resolve, waiting_conflicts
from kb.catalogue.merging import TEXT, Part
from kb.curation.editing import PUBLISH, with_fields
from kb.models import Case

_PAGE_SIZE = 50


def conflict_list(request: HttpRequest) -> HttpResponse:
    require(request, PUBLISH, "kb.change_case")
    shown = Paginator(waiting_conflicts(), _PAGE_SIZE).get_page(request.GET.get("page"))
    rows = [(each, [_label(part) for part in each.parts]) for each in shown]
    return page(request, "packs/conflicts", _("Pack conflicts"), shown=shown, rows=rows)


def decide(request: HttpRequest, case_id: int) -> HttpResponse:
    require(request, PUBLISH, "kb.change_case")
    if not (waiting := waiting_conflicts(case_id)):
        messages.info(request, _("That case has no conflict left."))
        return redirect("admin:kb_case_conflicts")
    conflict = waiting[0]
    taken = [part for part in conflict.parts if request.POST.get(".".join(part)) == "pack"]
    if request.method == "POST":
        try:
            resolve(case_id, request.POST.get("stamp", ""), taken, author=author(request))
        except REFUSALS as refusal:
            messages.error(request, f"{_('Nothing was saved.')} {explain(refusal)}")
        else:
            messages.success(request, _("The conflict in “%s” is settled.") % conflict.case)
            report_answered(request)
            return redirect("admin:kb_case_conflicts")
    choices = [_choice(conflict, part) for part in conflict.parts]
    title = conflict.case.text().title
    return page(request, "packs/conflict", title, conflict=conflict, choices=choices)


def _choice(conflict: Conflict, part: Part) -> dict[str, Any]:
    theirs = with_fields(conflict.case, conflict.taking([part]))
    return {
        "name": ".".join(part),
        "label": _label(part),
        "changes": differences(conflict.case, theirs),
    }


def _label(part: Part) -> str:
    name, *keys = part
    if name == TEXT:
        name, keys = keys[1], [str(dict(settings.LANGUAGES).get(keys[0], keys[0]))]
    label = capfirst(str(Case._meta.get_field(name).verbose_name))  # type: ignore[union-attr]
    return f"{label} ({keys[0]})" if keys else label
