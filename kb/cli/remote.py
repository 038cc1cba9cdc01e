"""Asks another portal for a match."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.parse import urlencode, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from django.utils.translation import get_language

from kb.diagnosis import Question
from kb.intake import MAX_FILES, LogFile, Skipped
from kb.intake.reduced_form import MEDIA_TYPE, ReducedJob, write_reduced
from kb.packs import Pack, rules_digest
from kb.presentation.data import Data
from kb.reducing import Brief, Watched, WatchList, reduced, thresholds

_TIMEOUT_SECONDS = 300
# Of the portal's limit. The rest is for the files' names.
_LOGS_SHARE, _BASELINE_SHARE = 0.7, 0.2
_HUNG_UP = (BrokenPipeError, ConnectionResetError)

Files = list[tuple[str, bytes]]


class RemoteError(Exception):
    """Its message is a sentence for the user."""


class _NoRedirects(HTTPRedirectHandler):
    """urllib would drop the log and carry the key to the new address."""

    def redirect_request(self, *_arguments: Any, **_options: Any) -> None:
        return None


class TooLargeError(RemoteError):
    pass


class Portal:
    def __init__(self, server: str, key: str, timeout: float = _TIMEOUT_SECONDS) -> None:
        self._server, self._address = server, _address(server)
        self._key, self._timeout = key, timeout
        self._brief: Brief | None = None
        self.briefed_at: datetime | None = None

    def brief(self, *, is_baseline: bool = False) -> Brief:
        """The portal has cases and rules that this machine lacks, so it says what to keep."""
        if self._brief is None:
            self._brief = self._read_brief(
                self.request("match/reduced/", {"rules": rules_digest()})
            )
        room = int(self._brief.room * (_BASELINE_SHARE if is_baseline else _LOGS_SHARE))
        return self._brief._replace(room=min(room, thresholds.ROOM))

    def ask(self, question: Question, *, explain: bool = False) -> Data:
        query = _query(question.stated, explain)
        if question.exit_status is not None:
            query["exit_status"] = question.exit_status
        try:
            answer = self._send(question, query)
        except TooLargeError:
            logs = reduced(question.logs, self.brief())
            baseline = reduced(question.baseline, self.brief(is_baseline=True))
            thinned = [
                Skipped(each.name, "thinned") for each in logs if each.kept and each.kept.is_partial
            ]
            skipped = list(dict.fromkeys([*question.skipped, *thinned]))
            answer = self._send(
                replace(question, text="", files=logs, baseline=baseline, skipped=skipped), query
            )
        return self._checked(answer)

    def ask_as_they_are(
        self, logs: Files, baseline: Files, stated: Mapping[str, str], *, explain: bool
    ) -> Data:
        return self._checked(
            self.request("match/", _query(stated, explain), *_upload(logs, baseline))
        )

    def _checked(self, answer: Data) -> Data:
        if not answer.keys() >= {"verdict", "matches", "notices", "signature", "environment"}:
            raise self.not_a_portal()
        return answer

    def _send(self, question: Question, query: dict[str, Any]) -> Data:
        logs = [*question.logs, *question.baseline]
        if question.skipped or len(logs) > MAX_FILES or any(each.kept for each in logs):
            job = ReducedJob(question.logs, question.baseline, question.skipped, self.briefed_at)
            return self.request("match/reduced/", query, write_reduced(job), MEDIA_TYPE)
        return self.request(
            "match/", query, *_upload(_as_files(question.logs), _as_files(question.baseline))
        )

    def request(
        self, route: str, query: dict[str, Any], body: bytes | None = None, content_type: str = ""
    ) -> Data:
        headers = {"Accept": "application/json"} | ({"Content-Type": content_type} if body else {})
        if self._key:
            headers["Authorization"] = f"Bearer {self._key}"
        url = f"{self._address}/api/v1/{route}?{urlencode({'lang': get_language(), **query})}"
        try:
            request = Request(url, body, headers)
            with build_opener(_NoRedirects).open(request, timeout=self._timeout) as response:
                return _json_object(response.read())
        except HTTPError as error:
            with error:
                kind = TooLargeError if error.code == 413 else RemoteError
                raise kind(_refusal(self._server, error)) from error
        except (OSError, HTTPException, ValueError) as error:
            reason = getattr(error, "reason", error)
            # A server may refuse a body by hanging up on it.
            kind = (
                TooLargeError
                if body and isinstance(reason, _HUNG_UP) and isinstance(error, URLError)
                else RemoteError
            )
            raise kind(f"{self._server} could not be asked: {reason}.") from error

    def _read_brief(self, data: Data) -> Brief:
        try:
            watch = WatchList(Watched(text, tuple(pieces)) for text, pieces in data["phrases"])
            packs = data["packs"] and [
                Pack(name, {path: text.encode() for path, text in files.items()})
                for name, files in data["packs"].items()
            ]
            self.briefed_at = datetime.fromisoformat(data["briefed_at"])
            return Brief(watch, int(data["max_bytes"]), packs)
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise self.not_a_portal() from error

    def not_a_portal(self) -> RemoteError:
        return RemoteError(f"{self._server} did not answer as a Faultbook portal does.")


def _address(server: str) -> str:
    try:
        parts = urlsplit(server)
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.username:
        raise RemoteError("--server must be an address such as https://faultbook.example.org.")
    path = parts.path.rstrip("/").removesuffix("/match").removesuffix("/api/v1")
    return f"{parts.scheme}://{parts.netloc}{path}"


def _upload(logs: Files, baseline: Files) -> tuple[bytes, str]:
    if len(logs) == 1 and not logs[0][0] and not baseline:
        return logs[0][1], "application/octet-stream"
    from urllib3 import encode_multipart_formdata  # here, as it would slow every local match

    # A name keeps its folders, which tell one rank's plog.log from another's.
    return encode_multipart_formdata(
        [
            (field, (name.encode(errors="replace").decode() or "stdin", data))
            for field, files in (("file", logs), ("baseline", baseline))
            for name, data in files
        ]
    )


def _as_files(logs: Sequence[LogFile]) -> Files:
    return [(each.name, each.text.encode(errors="replace")) for each in logs]


def _query(stated: Mapping[str, str], explain: bool) -> dict[str, Any]:
    return {"environment": json.dumps(stated), "explain": int(explain)}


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
