"""Request bodies: JSON, uploads, or a bare log under whatever type its sender's tool chose."""

import io
import json
import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from typing import IO, Any, cast

from django.utils.translation import gettext as _
from rest_framework import parsers, serializers
from rest_framework.exceptions import ParseError
from rest_framework.request import Request

from kb.intake.forms import read_form
from kb.logs.decoding import decode

_FORM = "application/x-www-form-urlencoded"
# {"log": …   as from `curl -d`, with no content type named
_JSON_START = re.compile(rb'\s{0,99}\{\s{0,99}"(?:log|environment|limit)"\s{0,99}:')
# log=Import%20Error&limit=3   as from `curl --data-urlencode`
_FORM_START = re.compile(rb"(?:log|environment|limit)=")


def read_json(text: str) -> dict[str, Any]:
    try:
        # Not strict: a shell script leaves a log's line breaks and tabs as they are.
        data = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise ParseError(_("This is not valid JSON: %s.") % error) from error
    if not isinstance(data, dict):
        raise ParseError(_("The JSON must be an object, in { and }."))
    return data


def fields_of(request: Request) -> dict[str, Any]:
    """Each parser here gives a mapping."""
    return cast(dict[str, Any], request.data)


def refuse_unknown(names: Iterable[str], known: Collection[str]) -> None:
    """A misspelt field would otherwise be lost in silence."""
    if unknown := [name for name in names if name not in known]:
        message = _("Unknown field. The fields are: %s.") % ", ".join(known)
        raise serializers.ValidationError({name[:80]: [message] for name in unknown})


class Body(serializers.Serializer[Any]):
    def to_internal_value(self, data: Any) -> Any:
        refuse_unknown(data, self.fields.keys())
        return super().to_internal_value(data)


class JsonParser(parsers.BaseParser):
    media_type = "application/json"

    def parse(
        self,
        stream: IO[bytes],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        return read_json(decode(stream.read()))


class UnlabelledJsonParser(JsonParser):
    """`curl -d '{…}'` calls its JSON a form."""

    media_type = _FORM


class LogParser(parsers.BaseParser):
    """Any other body is the log, and is handed on as a file without a name."""

    media_type = "*/*"

    def parse(
        self,
        stream: IO[bytes],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        request = (parser_context or {})["request"]
        data = stream.read()
        if request._request.content_type in (_FORM, "") and (fields := _fields_in(data)):
            return fields
        return {"log": io.BytesIO(data)}


def _fields_in(data: bytes) -> dict[str, Any] | None:
    """curl labels everything a form: a real one, JSON, or the bare log."""
    if _FORM_START.match(data) and b"\n" not in data:
        with suppress(ValueError):
            fields = {decode(name): decode(value) for name, value in read_form(data, 3)}
            if "log" in fields and fields.keys() <= {"log", "environment", "limit"}:
                return fields
    if _JSON_START.match(data):
        # Docker's log files are lines of {"log": …, "stream": …}, and are logs themselves.
        if b'"stream":"std' in data[: 2**16]:
            return None
        return read_json(decode(data))
    return None
