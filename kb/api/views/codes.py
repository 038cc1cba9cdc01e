"""The error-code dictionary."""

from django.http import HttpRequest
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiExample, OpenApiParameter
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from kb.api import openapi, shapes
from kb.api.base import View
from kb.api.paging import Page, PageQuery
from kb.codes import ErrorCode, all_codes, look_up_code
from kb.models import Case, CaseFacet
from kb.presentation.data import Data, case_summary, code_data

MAX_CASES = 50
_SPELLINGS = [OpenApiExample(code, code) for code in ("507035", "EI0006", "-8020", "rt-0x31")]


class CodeListView(View):
    @openapi.operation(
        "list_codes", "List the error codes", {200: shapes.CodePage}, 404, parameters=[PageQuery]
    )
    def get(self, request: Request) -> Response:
        page, codes = Page(request), all_codes()
        rows = [
            _record(each.code, each, request._request) for each in codes[page.start : page.stop]
        ]
        return page.response(len(codes), rows)


class CodeView(View):
    @openapi.operation(
        "read_code",
        f"Explain an error code, with up to {MAX_CASES} cases that have it",
        {200: shapes.CodeWithCases},
        404,
        parameters=[OpenApiParameter("code", location="path", examples=_SPELLINGS)],
    )
    def get(self, request: Request, code: str) -> Response:
        return Response(code_with_cases(code, request._request))


def code_with_cases(code: str, request: HttpRequest | None) -> Data:
    entry = look_up_code(code)
    code = entry.code if entry else code.replace("\0", "")
    cases = Case.objects.published().with_facet(CaseFacet.Name.CODE, code)[:MAX_CASES]
    if not entry and not cases:
        sentence = _("The code %s is not in the dictionary, and no case has it.")
        raise NotFound(sentence % code[:60])
    summaries = [case_summary(case, request) for case in cases]
    return _record(code, entry, request) | {"cases": summaries}


def _record(code: str, entry: ErrorCode | None, request: HttpRequest | None) -> Data:
    return code_data(code, request) | {
        "family": entry.family if entry else "",
        "source": entry.source if entry else "",
        "listed": bool(entry and entry.listed),
    }
