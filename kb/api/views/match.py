"""A log in, its cases out."""

from drf_spectacular.utils import OpenApiParameter, OpenApiResponse
from rest_framework import renderers
from rest_framework.request import Request
from rest_framework.response import Response

from kb.api import openapi, shapes
from kb.api.base import ReportRenderer, View
from kb.api.bodies import JsonParser, LogParser
from kb.api.questions import read_question
from kb.api.uploads import UploadParser
from kb.diagnosis import Question, diagnose
from kb.matching import DEFAULT_LIMIT, MAX_LIMIT
from kb.presentation.data import answer_data
from kb.presentation.explanation import explanation_data

_TEXT = {"type": "string"}
_BYTES = {"type": "string", "format": "binary"}
_LIMIT = {
    "type": "integer",
    "minimum": 1,
    "description": f"Entries in `matches`: {DEFAULT_LIMIT} by default, {MAX_LIMIT} at most.",
}
_OVERRIDES = "Versions that override those in the log"
_PAIRS = f"{_OVERRIDES}, as `cann=8.0.RC2,torch=2.1.0`."
_STATUS = {
    "type": "integer",
    "minimum": 0,
    "maximum": 2**32 - 1,
    "description": "The job's own exit status, which then decides `job.outcome`.",
}
OPTIONS = [
    OpenApiParameter("environment", description=_PAIRS),
    OpenApiParameter("limit", _LIMIT),
    OpenApiParameter("exit_status", _STATUS),
    OpenApiParameter("explain", bool, description="Adds the rules and reasons."),
]
_BODIES = {
    "application/json": {
        "type": "object",
        "required": ["log"],
        "additionalProperties": False,
        "properties": {
            "log": _TEXT | {"minLength": 1},
            "environment": {
                "type": "object",
                "additionalProperties": _TEXT,
                "description": f"{_OVERRIDES}.",
            },
            "limit": _LIMIT,
            "exit_status": _STATUS,
        },
    },
    "text/plain": _TEXT | {"example": openapi.LOG},
    "multipart/form-data": {
        "type": "object",
        "properties": {
            "file": {
                "type": "array",
                "items": _BYTES,
                "description": "Logs, archives or screenshots. Send these, `log`, or both.",
                "default": [],
            },
            "baseline": {
                "type": "array",
                "items": _BYTES,
                "description": "The logs of a good run. What it printed too is set aside.",
                "default": [],
            },
            "log": _TEXT | {"example": openapi.LOG},
            "environment": _TEXT | {"description": _PAIRS, "example": "cann=8.0.RC2"},
            "limit": _LIMIT | {"example": DEFAULT_LIMIT},
        },
    },
}


class MatchView(View):
    parser_classes = [JsonParser, UploadParser, LogParser]
    renderer_classes = [renderers.JSONRenderer, ReportRenderer]

    @openapi.operation(
        "match",
        "Find the cases for a log",
        {
            (200, "application/json"): OpenApiResponse(shapes.Answer, "The answer, even if none."),
            (200, "text/plain"): OpenApiResponse(_TEXT, "The answer, even if none."),
            **{(status, "text/plain"): OpenApiResponse(_TEXT) for status in (400, 401, 413, 429)},
        },
        413,
        request=_BODIES,
        parameters=OPTIONS,
        examples=[
            openapi.sent("A log", {"log": openapi.LOG, "environment": {"cann": "8.0.RC2"}}),
            openapi.sent("A bare log", openapi.LOG, "text/plain"),
            openapi.answered("A sure answer", openapi.ANSWER),
        ],
    )
    def post(self, request: Request) -> Response:
        return answer_to(request, read_question(request))


def answer_to(request: Request, question: Question) -> Response:
    diagnosis = diagnose(question, count=True)
    answer = answer_data(diagnosis, request._request)
    if request.query_params.get("explain", "").lower() in ("1", "true"):
        answer["explanation"] = explanation_data(diagnosis)
    return Response(answer)
