"""Hands the caller that kb.access identified to Django REST framework."""

from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.utils.translation import gettext as _
from rest_framework import authentication, exceptions
from rest_framework.request import Request

from kb.access.callers import Caller, caller_of
from kb.access.middleware import bad_key_sentence, key_needed_sentence


class KeyOrSession(authentication.SessionAuthentication):
    """Only a session needs a CSRF token: a browser sends nothing else by itself."""

    def authenticate(self, request: Request) -> tuple[Any, Caller]:
        caller = caller_of(request._request)
        if caller.has_bad_key:
            raise exceptions.AuthenticationFailed(bad_key_sentence())
        if caller.user:
            self.enforce_csrf(request)
        # Django REST framework sets this user on the request, so it stays the session's.
        return caller.user or AnonymousUser(), caller

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


def require(request: Request, permission: str, sentence: str = "") -> Caller:
    caller = caller_of(request._request)
    if not caller.is_known:
        raise exceptions.NotAuthenticated(key_needed_sentence())
    if not caller.has_perm(permission):
        sentence = sentence or _("This key or user may not change cases in this way.")
        raise exceptions.PermissionDenied(sentence)
    return caller
