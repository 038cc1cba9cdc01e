"""Reading and writing cases, and readers' feedback on them."""

from django.http import HttpResponseBase, HttpResponsePermanentRedirect
from django.urls import reverse
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from kb.access.callers import caller_of
from kb.addresses import absolute_url
from kb.api import editing, openapi, shapes
from kb.api.authentication import require
from kb.api.base import View
from kb.api.bodies import Body
from kb.api.case_data import case_data, case_data_with_votes
from kb.api.filtering import FilterQuery, filters_in, fit_data
from kb.api.paging import Page
from kb.curation import record_feedback
from kb.models import Case, Feedback
from kb.records.fields import Versions

_SEE_DRAFTS = "kb.view_case"
_BODY = {"application/json": shapes.StoredCase}
_IF_MATCH = OpenApiParameter(
    "If-Match", location="header", description="The `ETag` of the case as it was read."
)


class CaseQuery(FilterQuery):
    state = serializers.ChoiceField(
        Case.State.values, default=Case.State.PUBLISHED.value, help_text="Drafts need write rights."
    )
    updated_since = serializers.DateTimeField(required=False)


class CaseListView(View):
    @openapi.operation(
        "list_cases", "List cases by slug", {200: shapes.CasePage}, 404, parameters=[CaseQuery]
    )
    def get(self, request: Request) -> Response:
        page = Page(request, CaseQuery)
        if page.query["state"] == Case.State.DRAFT:
            require(request, _SEE_DRAFTS, _("This key or user may not read drafts."))
        filters = filters_in(page.query)
        cases = filters.apply(Case.objects.filter(state=page.query["state"]))
        if since := page.query.get("updated_since"):
            cases = cases.filter(updated_at__gte=since)
        rows = [
            case_data(case, request._request) | fit_data(filters, case)
            for case in cases[page.start : page.stop]
        ]
        return page.response(cases.count(), rows)

    @openapi.operation(
        "create_case",
        "Add a case",
        {201: shapes.CaseWithFeedback},
        415,
        needs_key=True,
        request=_BODY,
        description="Only `title` is required. A contributor's case is a draft.",
        examples=[openapi.sent("A case with a signature", openapi.CASE)],
    )
    def post(self, request: Request) -> Response:
        case = editing.create_case(request)
        response = _shown(request, case, status=201)
        response["Location"] = _address(request, case)
        return response


class CaseView(View):
    @openapi.operation(
        "read_case",
        "Read a case",
        {200: shapes.CaseWithFeedback, 301: OpenApiResponse(None, "It was renamed or merged.")},
        404,
    )
    def get(self, request: Request, slug: str) -> HttpResponseBase:
        sees_drafts = caller_of(request._request).has_perm(_SEE_DRAFTS)
        case = (Case.objects.all() if sees_drafts else Case.objects.readable()).named(slug)
        if case is None:
            raise editing.no_such_case(slug)
        if case.slug != slug:
            query = request.query_params.urlencode()
            return HttpResponsePermanentRedirect(f"{_address(request, case)}?{query}".rstrip("?"))
        return _shown(request, case)

    @openapi.operation(
        "replace_case",
        "Replace a case",
        {200: shapes.CaseWithFeedback},
        *(404, 409, 412, 415),
        needs_key=True,
        request=_BODY,
        parameters=[_IF_MATCH],
        description="Fields that are left out are emptied, apart from `slug` and `state`.",
        examples=[openapi.sent("A case with a signature", openapi.CASE)],
    )
    def put(self, request: Request, slug: str) -> Response:
        return _shown(request, editing.change_case(request, slug, replace=True))

    @openapi.operation(
        "change_case",
        "Change some fields of a case",
        {200: shapes.CaseWithFeedback},
        *(404, 409, 412, 415),
        needs_key=True,
        request=_BODY,
        parameters=[_IF_MATCH],
        examples=[openapi.sent("A fix that was confirmed", {"resolution_status": "confirmed"})],
    )
    def patch(self, request: Request, slug: str) -> Response:
        return _shown(request, editing.change_case(request, slug, replace=False))

    @openapi.operation(
        "delete_case",
        "Delete a case",
        {204: None},
        *(404, 412, 415),
        needs_key=True,
        parameters=[_IF_MATCH],
        description="This breaks links to it, which the state `archived` does not.",
    )
    def delete(self, request: Request, slug: str) -> Response:
        editing.delete_case(request, slug)
        return Response(status=204)


class Opinion(Body):
    outcome = serializers.ChoiceField(Feedback.Outcome.values)
    environment = Versions(default=dict, help_text="As in the answer to the match.")
    voter = serializers.CharField(
        max_length=200,
        required=False,
        help_text="With a key: the person for whom a bot speaks. It is stored only as a hash.",
    )


class FeedbackView(View):
    @openapi.operation(
        "give_feedback",
        "Say whether a case helped",
        {202: shapes.Vote},
        *(404, 415),
        request={"application/json": Opinion},
        description="A caller's later word on a case replaces the earlier one.",
        examples=[
            openapi.sent("It worked", {"outcome": "fixed", "environment": {"cann": "8.0.RC2"}})
        ],
    )
    def post(self, request: Request, slug: str) -> Response:
        if not (case := Case.objects.readable().named(slug)):
            raise editing.no_such_case(slug)
        opinion, caller = Opinion().run_validation(request.data), caller_of(request._request)
        voter = caller.voter(opinion.get("voter", ""))
        record_feedback(case, opinion["outcome"], opinion["environment"], voter)
        return Response({"slug": case.slug, "outcome": opinion["outcome"]}, status=202)


def _shown(request: Request, case: Case, status: int = 200) -> Response:
    data = case_data_with_votes(case, request._request)
    return Response(data, status, headers={"ETag": editing.entity_tag(case)})


def _address(request: Request, case: Case) -> str:
    return absolute_url(reverse("api:case", args=[case.slug]), request._request)
