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

_FIELDS = ("log", "environment", "limit", "exit_status")
# A form in which no file was chosen sends an empty field in its place.
_UNCHOSEN = (("file", ""), ("baseline", ""))
_MAX_STATUS = 2**32 - 1


def read_question(request: Request) -> Question:
    data, files = fields_of(request), request.FILES
    texts = (name for name in data if name not in files and (name, data[name]) not in _UNCHOSEN)
    refuse_unknown(texts, _FIELDS)
    log = data.get("log")
    if not isinstance(log, str | io.BytesIO | UploadedFile | None):
        raise ValidationError({"log": [_("Expected the log as one string.")]})
    uploads = [("", log)] if isinstance(log, io.BytesIO) else named_uploads(files)
    question = Question.read(
        log if isinstance(log, str) else "", uploads, named_uploads(files, baseline=True)
    )
    return with_options(question, request, data)


def with_options(question: Question, request: Request, data: dict[str, Any]) -> Question:
    """They may also be in the query, where a bare log leaves no other room."""
    query = request.query_params
    stated = data.getlist("environment") if hasattr(data, "getlist") else [data.get("environment")]
    return replace(
        question.unnamed_if_alone(),
        stated=read_versions([*query.getlist("environment"), *stated]),
        limit=_limit(data.get("limit", query.get("limit"))),
        exit_status=_exit_status(data.get("exit_status", query.get("exit_status"))),
    )


def _exit_status(value: Any) -> int | None:
    if value is None or value == "":
        return None
    if isinstance(value, str) and value.isdecimal() and len(value) < 100:
        value = int(value)
    if type(value) is not int or not 0 <= value <= _MAX_STATUS:
        raise ValidationError({"exit_status": [_("Expected a whole number from 0 up.")]})
    return value


def _limit(value: Any) -> int:
    if value is None or value == "":
        return DEFAULT_LIMIT
    if isinstance(value, str) and value.isdecimal() and len(value) < 100:
        value = int(value)
    if type(value) is not int or value < 1:
        raise ValidationError({"limit": [_("Expected a whole number above 0.")]})
    return min(value, MAX_LIMIT)
