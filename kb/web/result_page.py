"""The result page, put together from a diagnosis."""

from typing import Any, Literal

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import patch_cache_control

from kb.codes import explain_code
from kb.curation.inbox import MAX_NOTE
from kb.diagnosis.excerpt import MAX_EXCERPT
from kb.matching.wording import describe_hint
from kb.presentation.bug_report import bug_report
from kb.presentation.data import answer_data
from kb.presentation.report import Report
from kb.versions.components import components
from kb.web.log_view import LogView
from kb.web.readers import reader_token, remember_reader
from kb.web.result_forms import Result
from kb.web.version_form import version_rows

_MAX_CODES = 12


def render_result(
    request: HttpRequest,
    result: Result,
    *,
    origin: Literal["log", "example", "excerpt", "shared"] = "log",
    status: int = 200,
    **extra: Any,
) -> HttpResponse:
    """`extra` goes to the template."""
    diagnosis, carried = result.diagnosis, result.redacted()
    answer, report = diagnosis.answer, Report(answer_data(diagnosis, request))
    leading = answer.matches[: len(report.leading)]
    rows = version_rows(answer, also=[*result.stated, *extra.get("refused_versions", ())])
    shown = {row.component for row in rows}
    codes = dict.fromkeys(filter(None, map(explain_code, answer.signature.codes)))
    context: dict[str, Any] = {
        "diagnosis": diagnosis,
        "answer": answer,
        "report": report,
        "origin": origin,
        "log": LogView(diagnosis, leading),
        "leading": leading,
        "trailing": answer.matches[len(leading) :],
        "codes": list(codes)[:_MAX_CODES],
        "hints": [(describe_hint(hint), hint.source) for hint in answer.hints],
        "versions": rows,
        "other_components": [name for name in components() if name not in shown],
        "bug_report": bug_report(carried.diagnosis) if diagnosis.is_open else "",
        "excerpt": carried.excerpt,
        "signed": carried.signed(),
        "reader": reader_token(request),
        "max_excerpt": MAX_EXCERPT,
        "max_note": MAX_NOTE,
        "share_days": settings.FAULTBOOK_SHARE_DAYS,
    }
    response = render(request, "web/result.html", context | extra, status=status)
    remember_reader(request, response)
    patch_cache_control(response, private=True)
    return response
