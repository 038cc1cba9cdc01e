"""Who a reader is, from one page to the next and across signing in."""

import re
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseForbidden
from django.middleware.csrf import CsrfViewMiddleware, get_token
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.decorators import decorator_from_middleware
from django.views.decorators.csrf import csrf_exempt

from kb.access.callers import caller_of

COOKIE = "faultbook_reader"
_RANDOM_NAME = re.compile(r"[A-Za-z0-9]{32}")


def identities(request: HttpRequest) -> list[str]:
    """The best first: an account, then the browser. An address would make one of an office."""
    browser = f"browser:{_browser(request)}"
    return [caller_of(request).identity, browser] if caller_of(request).user else [browser]


def remember_reader(request: HttpRequest, response: HttpResponse) -> None:
    response.set_cookie(
        COOKIE,
        _browser(request),
        max_age=settings.CSRF_COOKIE_AGE,
        path=settings.CSRF_COOKIE_PATH,
        secure=settings.CSRF_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def reader_token(request: HttpRequest) -> str:
    return salted_hmac("kb.web.reader", _browser(request), algorithm="sha256").hexdigest()


def from_own_page(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponseBase]:
    """Django's check against other sites, but a page that was open before signing in passes."""
    checked = decorator_from_middleware(_ReaderCheck)(view)
    return csrf_exempt(checked)


class _ReaderCheck(CsrfViewMiddleware):
    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponseForbidden | None:
        # Signing in renews Django's token, and leaves the reader's.
        if constant_time_compare(request.POST.get("reader", ""), reader_token(request)):
            return None
        return super().process_view(request, *view)


def _browser(request: HttpRequest) -> str:
    """It starts as the CSRF secret, by which stored links and votes may know this browser."""
    if _RANDOM_NAME.fullmatch(known := request.COOKIES.get(COOKIE, "")):
        return known
    get_token(request)
    return str(request.META["CSRF_COOKIE"])
