"""The home page and its one box."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from kb.diagnosis import Question, diagnose
from kb.intake import (
    LogRefusedError,
    LogTooLargeError,
    announced_size,
)
from kb.intake.multipart import named_uploads, read_form
from kb.models import Case
from kb.web.browsing import component_counts, newest_cases
from kb.web.result_forms import Result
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
        return render_result(request, Result(diagnose(Question(sample.text))), origin="example")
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
    with read_form(request) as (form, files):
        # Browsers send every line break as CRLF, which must not count against the limit.
        text = form.get("log", "").replace("\r\n", "\n")
        try:
            question = Question.read(
                text, named_uploads(files), named_uploads(files, baseline=True)
            )
        except LogRefusedError as refused:
            status = 413 if isinstance(refused, LogTooLargeError) else 400
            return render_box(request, text, str(refused), status)

    diagnosis = diagnose(question, route=True, count=True, count_words=False)
    if diagnosis.code and diagnosis.is_only_code:
        return redirect("web:code", diagnosis.code.code)
    if diagnosis.words:
        return redirect(reverse("web:search", query={"q": diagnosis.words}))
    return render_result(request, Result(diagnosis))
