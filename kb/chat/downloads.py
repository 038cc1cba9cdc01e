"""A file from a platform's address. The SDKs' own downloads have no bound on size or time."""

import time
from collections.abc import Mapping
from email.message import Message
from urllib.parse import unquote

import requests

from kb.chat.calls import TIMEOUT_SECONDS, PlatformError
from kb.intake import LogTooLargeError

_MAX_SECONDS = 120


def download(url: str, room: int, headers: Mapping[str, str] | None = None) -> tuple[str, bytes]:
    """The name that the response gives, if any, and at most `room` bytes."""
    data, deadline = bytearray(), time.monotonic() + _MAX_SECONDS
    with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS) as response:
        if not response.ok:
            raise PlatformError(f"The platform refused the file: HTTP {response.status_code}")
        for chunk in response.iter_content(2**16):
            data += chunk
            if len(data) > room:
                raise LogTooLargeError
            if time.monotonic() > deadline:
                raise TimeoutError
    header = Message()
    header["Content-Disposition"] = response.headers.get("Content-Disposition", "")
    return unquote(header.get_filename("")), bytes(data)
