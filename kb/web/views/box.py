"""The home page and its one box."""

from typing import IO, cast
from urllib.parse import urlencode

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from kb.codes import explain_code
from kb.curation import record_outcome
from kb.intake import (
    LogFile,
    LogRefusedError,
    LogTooLargeError,
    announced_size,
    check_size,
    read_paste,
    read_uploads,
)
from kb.matching import match_log
from kb.matching.question import question_kind
from kb.models import Case
from kb.search import MAX_QUERY_LENGTH
from kb.web.browsing import component_counts, newest_cases
from kb.web.result_page import render_result
from kb.web.samples import available_samples, sample_log
from kb.web.sharing import delete_expired

_RECENT_CASES = 5


# Matching acts for nobody, and without a token no expired form can cost someone their paste.
@csrf_exempt
@require_http_methods(["GET", "HEAD", "POST"])
def home(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return _answer(request)
    if sample := sample_log(request.GET.get("example", "")):
        return render_result(request, [sample], match_log([sample]), origin="example")
    delete_expired()
    return render_box(request)


def render_box(
    request: HttpRequest, text: str = "", error: str = "", status: int = 200
) -> HttpResponse:
    context = {
        "text": text,
        "error": error,
        "limit": settings.FAULTBOOK_MAX_LOG_BYTES,
        "too_large": str(LogTooLargeError()),
        "samples": available_samples(),
        "case_count": Case.objects.published().count(),
        "components": component_counts()[:14],
        "recent": newest_cases(_RECENT_CASES),
    }
    return render(request, "web/home.html", context, status=status)


def _answer(request: HttpRequest) -> HttpResponse:
    # Django would write uploads of any size to disk before the limit could be applied.
    if announced_size(request) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
        return render_box(request, error=str(LogTooLargeError()), status=413)
    # Browsers send every line break as CRLF, which must not count against the limit.
    text = request.POST.get("log", "").replace("\r\n", "\n")
    try:
        logs = _logs(request, text)
    except LogRefusedError as refused:
        status = 413 if isinstance(refused, LogTooLargeError) else 400
        return render_box(request, text, str(refused), status)

    kind = "log" if request.FILES else question_kind(text)
    if kind == "code" and (code := explain_code(text)):
        return redirect("web:code", code.code)
    answer = match_log(logs)
    if kind != "log" and answer.verdict != "match" and len(text) <= MAX_QUERY_LENGTH:
        return redirect(f"{reverse('web:search')}?{urlencode({'q': ' '.join(text.split())})}")
    record_outcome(answer)
    return render_result(request, logs, answer)


def _logs(request: HttpRequest, text: str) -> list[LogFile]:
    uploads = [(each.name or "", cast(IO[bytes], each)) for each in request.FILES.getlist("file")]
    if not uploads:
        return [read_paste(text)]
    logs = read_uploads(uploads).logs
    if text.strip():
        logs.insert(0, read_paste(text))
        check_size(sum(len(log.text.encode(errors="replace")) for log in logs))
    return logs
