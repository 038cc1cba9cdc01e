"""How much log one request may bring, and the refusals."""

from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import gettext as _

MAX_FILES = 4096
MAX_STREAMED_FILES = 16_384  # by the command, and in the reduced form that it sends


class LogRefusedError(Exception):
    """Its message is a sentence for the user, in their language."""


class PicturesBusyError(LogRefusedError):
    """The same question may be answered a little later."""


class LogTooLargeError(LogRefusedError):
    def __init__(self) -> None:
        limit = settings.FAULTBOOK_MAX_LOG_BYTES
        super().__init__(
            _(
                "The log is larger than the limit of %(limit)s. Send the part around the error, "
                "or run “faultbook match PATH --server URL”, which takes logs of any size."
            )
            % {"limit": f"{limit / 2**20:g} MiB" if limit % 2**19 == 0 else f"{limit} B"}
        )


class TooManyLogsError(LogRefusedError):
    def __init__(self) -> None:
        super().__init__(
            _(
                "There are more than %(limit)s files. Send the logs of the failed run only, "
                "or run “faultbook match FOLDER --server URL”, which takes more."
            )
            % {"limit": MAX_FILES}
        )


def announced_size(request: HttpRequest) -> int:
    """Of the body, without reading it. Django reads no body whose length is not a number."""
    length = request.META.get("CONTENT_LENGTH") or ""
    return int(length) if length.isdecimal() else 0


def check_size(size: int) -> None:
    if size > settings.FAULTBOOK_MAX_LOG_BYTES:
        raise LogTooLargeError
