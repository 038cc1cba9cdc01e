"""Which of a worker's threads answer a request, so that nothing quick queues behind the slow.

Each lane has few threads, which bounds a worker's memory and its database connections.
"""

import re
from typing import IO, Literal

Lane = Literal["liveness", "probes", "pages", "small", "medium", "large", "saves", "large saves"]

# More threads for logs would only share one interpreter, and take memory for each log at once.
THREADS: dict[Lane, int] = {
    "liveness": 1,
    "probes": 1,
    "pages": 3,
    "small": 3,
    "medium": 1,
    "large": 1,
    "saves": 3,
    "large saves": 2,
}

_SMALL_TEXT = 2**17
_MEDIUM_TEXT = 2**21
_MEDIUM_PACKED = 2**16  # logs pack some thirty times
# Where a change may wait for the write lock. Any other POST is a question, or is queued.
_WRITING = ("/admin/", "/api/v1/cases/", "/login/", "/logout/", "/result/share/", "/shared/")
# It must be acknowledged within three seconds, and does its work on threads of its own.
_SLACK = "/api/v1/chat/slack/"
# Control bytes that no terminal writes, which archives and pictures have from their first bytes,
# and bzip2's header, which alone is plain letters.
_PACKED = re.compile(rb"[\x00-\x06\x0e-\x1a\x1c-\x1f]|BZh[1-9]1AY&SY")


def choose_lane(method: str, path: str, body: IO[bytes], size: int) -> Lane:
    if method in ("GET", "HEAD") and not size:
        if path == "/healthz":
            return "liveness"
        return "probes" if path in ("/readyz", "/metrics") else "pages"
    if path == _SLACK and size <= _SMALL_TEXT:
        return "pages"
    lane = _by_cost(body, size)
    if path.startswith(_WRITING):
        return "large saves" if lane == "large" else "saves"
    return lane


def _by_cost(body: IO[bytes], size: int) -> Lane:
    """Text costs by its size. What an archive or a picture costs, its size only hints at."""
    if size > _MEDIUM_TEXT:
        return "large"
    is_packed = _PACKED.search(body.read(size))
    body.seek(0)
    if is_packed:
        return "medium" if size <= _MEDIUM_PACKED else "large"
    return "small" if size <= _SMALL_TEXT else "medium"
