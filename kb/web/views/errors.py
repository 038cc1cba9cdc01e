"""Pages for requests that cannot be answered, each with a sentence that names the cause."""

from django.core.exceptions import (
    DisallowedHost,
    RequestDataTooBig,
    TooManyFieldsSent,
    TooManyFilesSent,
)
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from kb.intake import LogTooLargeError, TooManyLogsError


def refusal(request: HttpRequest, sentence: str, status: int = 400) -> HttpResponse:
    return render(request, "400.html", {"sentence": sentence}, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, RequestDataTooBig):
        return refusal(request, str(LogTooLargeError()), 413)
    if isinstance(exception, TooManyFilesSent):
        return refusal(request, str(TooManyLogsError()))
    if isinstance(exception, TooManyFieldsSent):
        return refusal(request, _("The form has too many files or fields. Send fewer."))
    if isinstance(exception, DisallowedHost):
        sentence = _(
            "The portal does not answer to this host name. "
            "Its operator can add it to FAULTBOOK_ALLOWED_HOSTS."
        )
        return refusal(request, sentence)
    return refusal(request, _("The request was malformed or arrived incomplete. Send it again."))


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    sentence = _(
        "The form has expired, or cookies are turned off for this site. "
        "Go back, reload the page and try again."
    )
    return render(request, "403.html", {"sentence": sentence}, status=403)
