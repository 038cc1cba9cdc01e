"""Cases by words."""

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from kb.api import openapi, shapes
from kb.api.base import View
from kb.api.filtering import FilterQuery, filters_in, fit_data
from kb.api.paging import Page
from kb.curation.outcomes import record_question
from kb.curation.questions import is_asked_by_reader
from kb.diagnosis.clarifying import MAX_ALIKE, Clarification, clarification_of
from kb.presentation.data import case_summary
from kb.search import Filters, QueryTooLongError, search_cases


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
        words, filters = page.query["q"], filters_in(page.query)
        # The question to ask back does not depend on the size of the page.
        limit = page.size if page.start else max(page.size, MAX_ALIKE)
        try:
            found = search_cases(words, filters=filters, offset=page.start, limit=limit)
        except QueryTooLongError as error:
            raise serializers.ValidationError({"q": [str(error)]}) from error
        rows = [
            case_summary(hit.case, request._request)
            | {"snippet": hit.snippet, "snippet_html": str(hit.snippet_html)}
            | fit_data(filters, hit.case)
            for hit in found.hits[: page.size]
        ]
        is_question = (
            not page.start and filters == Filters() and is_asked_by_reader(request._request)
        )
        if is_question and not found.is_answer:
            record_question(words=words)
        clarification = None if page.start else clarification_of(words, found)
        return page.response(
            found.total,
            rows,
            corrected=found.corrected,
            weak=found.is_weak,
            clarification=clarification and _data(clarification),
        )


def _data(clarification: Clarification) -> dict[str, object]:
    choices = [
        {"key": each.key, "label": each.label, "cases": [case.slug for case in each.cases]}
        for each in clarification.choices
    ]
    return {"text": clarification.text, "choices": choices}
