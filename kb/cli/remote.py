"""Asks another portal for a match."""

import json
from collections.abc import Mapping, Sequence
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from django.utils.translation import get_language

from kb.presentation.data import Data

_TIMEOUT_SECONDS = 120


class RemoteError(Exception):
    """Its message is a sentence for the user."""


class _NoRedirects(HTTPRedirectHandler):
    """urllib would drop the log and carry the key to the new address."""

    def redirect_request(self, *_arguments: Any, **_options: Any) -> None:
        return None


def ask_portal(
    server: str,
    files: Sequence[tuple[str, bytes]],
    environment: Mapping[str, str],
    key: str,
    *,
    explain: bool = False,
) -> Data:
    """The files go as they are, so the portal's own limits and unpacking apply."""
    body, content_type = _upload(files)
    headers = {"Content-Type": content_type, "Accept": "application/json"}
    if key:
        headers["Authorization"] = f"Bearer {key}"
    query = urlencode(
        {"lang": get_language(), "environment": json.dumps(environment), "explain": int(explain)}
    )
    request = Request(f"{_address(server)}/api/v1/match/?{query}", body, headers)
    try:
        with build_opener(_NoRedirects).open(request, timeout=_TIMEOUT_SECONDS) as response:
            answer = _json_object(response.read())
    except HTTPError as error:
        with error:
            raise RemoteError(_refusal(server, error)) from error
    except (OSError, HTTPException, ValueError) as error:
        reason = getattr(error, "reason", error)
        raise RemoteError(f"{server} could not be asked: {reason}.") from error
    if not answer.keys() >= {"verdict", "matches", "notices", "signature", "environment"}:
        raise RemoteError(f"{server} did not answer as a Faultbook portal does.")
    return answer


def _address(server: str) -> str:
    try:
        parts = urlsplit(server)
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.username:
        raise RemoteError("--server must be an address such as https://faultbook.example.org.")
    path = parts.path.rstrip("/").removesuffix("/match").removesuffix("/api/v1")
    return f"{parts.scheme}://{parts.netloc}{path}"


def _upload(files: Sequence[tuple[str, bytes]]) -> tuple[bytes, str]:
    if len(files) == 1 and not files[0][0]:
        return files[0][1], "application/octet-stream"
    from urllib3 import encode_multipart_formdata  # here, as it would slow every local match

    # A name keeps its folders, which tell one rank's plog.log from another's.
    names = (name.encode(errors="replace").decode() or "stdin" for name, _ in files)
    parts = [("file", (name, data)) for name, (_, data) in zip(names, files, strict=True)]
    return encode_multipart_formdata(parts)


def _json_object(body: bytes) -> Data:
    try:
        data = json.loads(body)
    except ValueError:
        return {}
    return data if isinstance(data, dict) else {}


def _refusal(server: str, error: HTTPError) -> str:
    if location := error.headers.get("Location"):
        return f"{server} redirects to {location}. Give the portal's own address."
    detail = _json_object(error.read(2**16)).get("detail") or f"{error.reason}."
    advice = " Set FAULTBOOK_API_KEY to a valid key." if error.code == 401 else ""
    return f"{server} answered {error.code}: {detail}{advice}"
