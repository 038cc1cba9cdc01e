"""The API's own description: for programs, and as a page that needs no other host."""

from functools import cache

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import get_script_prefix
from django.utils import translation
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from kb.addresses import absolute_url
from kb.api.base import View
from kb.presentation.data import Data


class SchemaView(View):
    @extend_schema(exclude=True)
    def get(self, request: Request) -> Response:
        server = absolute_url(get_script_prefix(), request._request).rstrip("/")
        return Response(_schema() | {"servers": [{"url": server}]})


@cache
def _schema() -> Data:
    with translation.override("en"):
        return dict(SchemaGenerator().get_schema(public=True))  # type: ignore[no-untyped-call]


@require_safe
def docs_page(request: HttpRequest) -> HttpResponse:
    return render(request, "api/docs.html")
