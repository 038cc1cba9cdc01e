"""What a match is asked. Checked by hand: a serializer would cost more than a small match."""

import io
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import IO, Any

from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext as _
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request

from kb.api.bodies import fields_of, read_json, refuse_unknown
from kb.intake import LogFile, read_paste, read_uploads
from kb.matching import DEFAULT_LIMIT, MAX_LIMIT
from kb.records.fields import MAX_COMPONENTS

MAX_NAME_LENGTH = 60
MAX_VERSION_LENGTH = 100
_FIELDS = ("log", "environment", "limit")
_PAIR = re.compile(r"\s*([^=]{1,200}?)\s*==?\s*([^=]{0,200}?)\s*")  # cann=8.0.RC2


@dataclass(frozen=True)
class Question:
    logs: list[LogFile]
    environment: dict[str, str]
    limit: int


def read_question(request: Request) -> Question:
    """`environment` and `limit` may also be in the query, where a bare log leaves no other room."""
    data, query, files = fields_of(request), request.query_params, request.FILES
    refuse_unknown((name for name in data if name not in files), _FIELDS)
    stated = data.getlist("environment") if hasattr(data, "getlist") else [data.get("environment")]
    environment = read_versions([*query.getlist("environment"), *stated])
    limit = _limit(data.get("limit", query.get("limit")))
    uploads = [upload for _name, each in files.lists() for upload in each]
    return Question(_logs(data.get("log"), uploads), environment, limit)


def read_files(files: Iterable[tuple[str, IO[bytes]]]) -> list[LogFile]:
    """A log that comes alone needs no name, and so has one answer however it was sent."""
    logs = read_uploads(files).logs
    return [LogFile(logs[0].text)] if len(logs) == 1 else logs


def read_versions(statements: Iterable[Any]) -> dict[str, str]:
    """Each statement is an object, the same as JSON text, or `cann=8.0.RC2,torch=2.1.0`."""
    versions: dict[str, Any] = {}
    for statement in statements:
        if isinstance(statement, str):
            statement = read_json(statement) if statement.startswith("{") else _pairs(statement)
        if not isinstance(statement, Mapping | None):
            raise _not_versions()
        versions.update(statement or {})
    if len(versions) > MAX_COMPONENTS:
        raise _not_versions()
    for name, version in versions.items():
        if not name.strip() or not _is_short_text(name, MAX_NAME_LENGTH):
            raise _not_versions()
        if not isinstance(version, str):
            # The sender's own JSON library may already have made 3.1 of 3.10.
            problem = _("Write the version as text, in quotes.")
        elif not _is_short_text(version, MAX_VERSION_LENGTH):
            problem = _("A version is one line of up to %s characters.") % MAX_VERSION_LENGTH
        else:
            continue
        raise ValidationError({"environment": {name: [problem]}})
    return versions


def _is_short_text(text: str, most: int) -> bool:
    return len(text) <= most and " ".join(text.split()).isprintable() and "\n" not in text.strip()


def _pairs(text: str) -> dict[str, str]:
    pairs = [_PAIR.fullmatch(part[:500]) for part in re.split("[,，]", text) if part.strip()]
    if not all(pairs):
        raise _not_versions()
    return {pair[1]: pair[2] for pair in pairs if pair}


def _not_versions() -> ValidationError:
    message = _(
        'Expected up to %s components with their versions, as in {"cann": "8.0.RC2"} '
        "or cann=8.0.RC2."
    )
    return ValidationError({"environment": [message % MAX_COMPONENTS]})


def _limit(value: Any) -> int:
    if value is None or value == "":
        return DEFAULT_LIMIT
    if isinstance(value, str) and value.isdecimal() and len(value) < 100:
        value = int(value)
    if type(value) is not int or value < 1:
        raise ValidationError({"limit": [_("Expected a whole number above 0.")]})
    return min(value, MAX_LIMIT)


def _logs(log: Any, uploads: list[Any]) -> list[LogFile]:
    if isinstance(log, io.BytesIO):
        return read_files([("", log)])
    if not isinstance(log, str | UploadedFile | None):
        raise ValidationError({"log": [_("Expected the log as one string.")]})
    pasted = log if isinstance(log, str) else ""
    if not uploads:
        return [read_paste(pasted)]
    streams = [(upload.name, upload) for upload in uploads]
    return read_files([*streams, ("", io.BytesIO(pasted.encode()))] if pasted else streams)
