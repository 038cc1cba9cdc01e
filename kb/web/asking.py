"""Tells the curators of a search with no answer, once however often its page is shown."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac

from kb.curation.outcomes import record_question
from kb.curation.questions import is_asked_by_reader

_COOKIE = "faultbook_asked"
_REMEMBERED = 10  # questions
_SECONDS = 3600


def count_once(request: HttpRequest, response: HttpResponse, words: str) -> None:
    """A reload, the Back button and a change of language all ask for the page again."""
    if not settings.FAULTBOOK_COUNT_MISSES or not is_asked_by_reader(request):
        return
    mark = salted_hmac(_COOKIE, words.encode(errors="replace"), algorithm="sha256").hexdigest()[:12]
    earlier = [each for each in request.COOKIES.get(_COOKIE, "").split(".") if len(each) == 12]
    if mark in earlier:
        return
    record_question(words=words)
    response.set_cookie(
        _COOKIE,
        ".".join([mark, *filter(str.isalnum, earlier)][:_REMEMBERED]),
        max_age=_SECONDS,
        path=settings.CSRF_COOKIE_PATH,
        secure=settings.CSRF_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
