"""What a match is asked. Checked by hand: a serializer would cost more than a small match."""

import io
from dataclasses import replace
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext as _
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request

from kb.api.bodies import fields_of, refuse_unknown
from kb.diagnosis import Question
from kb.diagnosis.stated_versions import read_versions
from kb.intake.multipart import named_uploads
from kb.matching import DEFAULT_LIMIT, MAX_LIMIT

_FIELDS = ("log", "environment", "limit")


def read_question(request: Request) -> Question:
    """`environment` and `limit` may also be in the query, where a bare log leaves no other room."""
    data, query, files = fields_of(request), request.query_params, request.FILES
    # A form in which no file was chosen sends an empty field in its place.
    texts = (name for name in data if name not in files and (name, data[name]) != ("file", ""))
    refuse_unknown(texts, _FIELDS)
    stated = data.getlist("environment") if hasattr(data, "getlist") else [data.get("environment")]
    environment = read_versions([*query.getlist("environment"), *stated])
    limit = _limit(data.get("limit", query.get("limit")))
    log = data.get("log")
    if not isinstance(log, str | io.BytesIO | UploadedFile | None):
        raise ValidationError({"log": [_("Expected the log as one string.")]})
    uploads = [("", log)] if isinstance(log, io.BytesIO) else named_uploads(files)
    question = Question.read(log if isinstance(log, str) else "", uploads)
    return replace(question.unnamed_if_alone(), stated=environment, limit=limit)


def _limit(value: Any) -> int:
    if value is None or value == "":
        return DEFAULT_LIMIT
    if isinstance(value, str) and value.isdecimal() and len(value) < 100:
        value = int(value)
    if type(value) is not int or value < 1:
        raise ValidationError({"limit": [_("Expected a whole number above 0.")]})
    return min(value, MAX_LIMIT)
