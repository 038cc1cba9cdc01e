"""The result page, put together from an answer."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import patch_cache_control

from kb.codes import explain_code
from kb.curation.inbox import MAX_NOTE
from kb.intake import LogFile
from kb.matching.answer import Answer
from kb.matching.excerpt import MAX_EXCERPT, excerpt_of
from kb.matching.wording import describe_hint
from kb.models import Case
from kb.search import search_cases
from kb.versions.components import components
from kb.web.log_view import LogView, leading_matches
from kb.web.next_steps import bug_report, next_steps
from kb.web.version_form import version_rows

_NEARBY_CASES = 5
_MAX_CODES = 12


def render_result(
    request: HttpRequest,
    logs: Sequence[LogFile],
    answer: Answer,
    *,
    origin: Literal["log", "example", "excerpt", "shared"] = "log",
    stated: Mapping[str, str] | None = None,
    status: int = 200,
    **extra: Any,
) -> HttpResponse:
    """`stated` holds the reader's corrections to the versions; `extra` goes to the template."""
    excerpt = logs[0].text if origin in ("excerpt", "shared") else excerpt_of(logs, answer)
    leading = leading_matches(answer)
    rows = version_rows(answer, also=[*(stated or ()), *extra.get("refused_versions", ())])
    shown = {row.component for row in rows}
    codes = dict.fromkeys(filter(None, map(explain_code, answer.signature.codes)))
    context: dict[str, Any] = {
        "answer": answer,
        "origin": origin,
        "log": LogView(logs, answer),
        "leading": leading,
        "trailing": answer.matches[len(leading) :],
        "codes": list(codes)[:_MAX_CODES],
        "hints": [(describe_hint(hint), hint.source) for hint in answer.hints],
        "versions": rows,
        "other_components": [name for name in components() if name not in shown],
        "excerpt": excerpt,
        "stated": stated or {},
        "max_excerpt": MAX_EXCERPT,
        "max_note": MAX_NOTE,
        "share_days": settings.FAULTBOOK_SHARE_DAYS,
    }
    if answer.verdict != "match":
        context |= {
            "nearby": _nearby_cases(answer, excerpt),
            "steps": next_steps(excerpt, answer),
            "report": bug_report(excerpt, answer),
        }
    response = render(request, "web/result.html", context | extra, status=status)
    patch_cache_control(response, private=True)
    return response


def _nearby_cases(answer: Answer, excerpt: str) -> list[Case]:
    cause = answer.signature.cause
    listed = {match.case.pk for match in (*answer.matches, *answer.notices)}
    words = cause.text if cause else excerpt[-300:]
    hits = search_cases(words, any_word=True, limit=_NEARBY_CASES + len(listed)).hits
    return [hit.case for hit in hits if hit.case.pk not in listed][:_NEARBY_CASES]
