"""Cases by words."""

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from kb.api import openapi, shapes
from kb.api.base import View
from kb.api.filtering import FilterQuery, filters_in, fit_data
from kb.api.paging import Page
from kb.presentation.data import case_summary
from kb.search import QueryTooLongError, search_cases


@extend_schema_field({"type": "string", "minLength": 1, "example": "out of memory"})
class _Words(serializers.CharField):
    """With an example, so that the API's page can be tried as it stands."""


class SearchQuery(FilterQuery):
    q = _Words(help_text="Words in English or Chinese. Send a log to `match`.")


class SearchView(View):
    @openapi.operation(
        "search", "Search published cases", {200: shapes.SearchPage}, 404, parameters=[SearchQuery]
    )
    def get(self, request: Request) -> Response:
        page = Page(request, SearchQuery)
        filters = filters_in(page.query)
        try:
            found = search_cases(
                page.query["q"], filters=filters, offset=page.start, limit=page.size
            )
        except QueryTooLongError as error:
            raise serializers.ValidationError({"q": [str(error)]}) from error
        rows = [
            case_summary(hit.case, request._request)
            | {"snippet": hit.snippet, "snippet_html": str(hit.snippet_html)}
            | fit_data(filters, hit.case)
            for hit in found.hits
        ]
        return page.response(found.total, rows, corrected=found.corrected)
