"""The error-code dictionary."""

from itertools import groupby

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from kb.codes import all_codes, codes_named_in, look_up_code
from kb.models import Case, CaseFacet
from kb.web.browsing import facet_counts, page_of_cases
from kb.web.views.language import asked_language, language_from_query


@require_safe
def code_list(request: HttpRequest) -> HttpResponse:
    typed = request.GET.get("q", "").strip()
    named = codes_named_in(typed)
    if len(named) == 1:
        return redirect("web:code", named[0].code)
    counts = facet_counts(CaseFacet.Name.CODE)
    language = request.LANGUAGE_CODE
    words = typed.lower().split()
    shown = sorted(named, key=lambda code: code.family) or [
        code
        for code in all_codes()
        if all(
            word in f"{code.code} {code.name} {code.meaning(language)}".lower() for word in words
        )
    ]
    rows = [(code, code.meaning(language), counts.get(code.code, 0)) for code in shown]
    families = [(name, list(group)) for name, group in groupby(rows, lambda row: row[0].family)]
    return render(request, "web/code_list.html", {"families": families, "query": typed})


@require_safe
@language_from_query
def code_page(request: HttpRequest, code: str) -> HttpResponse:
    entry = look_up_code(code)
    if entry and entry.code != code:
        return redirect(reverse("web:code", args=[entry.code], query=asked_language(request)))
    having = Case.objects.published().with_facet(CaseFacet.Name.CODE, code.replace("\0", ""))
    page, cases = page_of_cases(having.order_by("slug"), request.GET.get("page"))
    if entry is None and not page.paginator.count:
        sentence = _("The code %s is not in the dictionary, and no case has it.") % code[:60]
        return render(request, "404.html", {"sentence": sentence, "words": code[:60]}, status=404)
    meaning = entry.meaning(get_language() or request.LANGUAGE_CODE) if entry else ""
    context = {"code": code, "entry": entry, "meaning": meaning, "page": page, "cases": cases}
    return render(request, "web/code.html", context)
