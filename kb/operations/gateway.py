"""Stands between the server's many waiting threads and the few that run Django.

A request is received whole before Django sees it, so a slow client holds no database connection
and none of the few threads, and a chunked body arrives like any other.
"""

import io
import tempfile
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import IO, cast
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings
from django.core.exceptions import BadRequest, RequestDataTooBig
from django.db import connections
from django.http import HttpResponse, StreamingHttpResponse
from django.urls import set_script_prefix
from django.utils import translation

from kb.operations.body_limits import BodyMeter
from kb.operations.lanes import THREADS, choose_lane

BODY_FAULT = "faultbook.body_fault"  # the key of the exception for kb.operations.refusals

_IN_MEMORY = 2**20


class Gateway:
    def __init__(self, django: WSGIApplication) -> None:
        self._django = django
        self._lanes = {lane: ThreadPoolExecutor(count, lane) for lane, count in THREADS.items()}

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        _remove_prefix(environ)
        # Unbuffered, or closing would try a write that failed once more.
        with tempfile.SpooledTemporaryFile(_IN_MEMORY, buffering=0) as body:
            try:
                size = _receive(environ, body)
                environ["wsgi.input"] = body
            except (BadRequest, RequestDataTooBig, OSError) as fault:
                size = 0
                environ |= {BODY_FAULT: fault, "wsgi.input": io.BytesIO()}
            environ["CONTENT_LENGTH"] = str(size)
            environ.pop("HTTP_TRANSFER_ENCODING", None)
            lane = choose_lane(environ["REQUEST_METHOD"], environ["PATH_INFO"], body, size)
            return self._lanes[lane].submit(self._answer, environ, start_response).result()

    def _answer(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        response = self._django(environ, start_response)
        if isinstance(response, StreamingHttpResponse):
            return _stream(response, translation.get_language())
        if isinstance(response, HttpResponse):
            response.close()  # here, as it looks after this thread's database connection
            return [response.content]
        return response  # a file, which the server sends by itself


def _remove_prefix(environ: WSGIEnvironment) -> None:
    """A proxy may pass the path prefix on or cut it off; both work."""
    prefix, path = settings.FORCE_SCRIPT_NAME, environ["PATH_INFO"]
    if prefix and f"{path}/".startswith(f"{prefix}/"):
        environ["PATH_INFO"] = path.removeprefix(prefix) or "/"


def _receive(environ: WSGIEnvironment, body: IO[bytes]) -> int:
    meter = BodyMeter(environ["PATH_INFO"], environ.get("CONTENT_TYPE", ""))
    announced = int(environ.get("CONTENT_LENGTH") or 0)
    if announced > meter.wire_limit:
        raise RequestDataTooBig
    wanted = meter.wire_limit + 1 if "HTTP_TRANSFER_ENCODING" in environ else announced
    while piece := _read(environ, min(2**18, wanted - body.tell())):
        meter.add(piece)
        while piece:
            piece = piece[body.write(piece) :]
    size = body.tell()
    if size < announced:
        raise BadRequest
    body.seek(0)
    return size


def _read(environ: WSGIEnvironment, size: int) -> bytes:
    try:
        return cast(bytes, environ["wsgi.input"].read(size))
    except Exception as error:  # silence, a reset, or whatever the server calls a broken chunk
        raise BadRequest from error


def _stream(response: StreamingHttpResponse, language: str | None) -> Iterator[bytes]:
    """Runs in the client's own thread, at the client's pace."""
    set_script_prefix(settings.FORCE_SCRIPT_NAME or "/")
    try:
        with translation.override(language):
            yield from response
    finally:
        response.close()
        connections.close_all()
