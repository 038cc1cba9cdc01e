"""Pastes and uploads in, log text out, within the same limits on every route."""

from kb.intake.limits import (
    MAX_FILES,
    LogRefusedError,
    LogTooLargeError,
    PicturesBusyError,
    TooManyLogsError,
    announced_size,
    check_size,
)
from kb.intake.naming import Uploads
from kb.intake.skipped import Skipped, describe_skipped
from kb.intake.text import read_paste
from kb.intake.uploads import read_uploads
from kb.logs.log_file import LogFile

__all__ = [
    "MAX_FILES",
    "LogFile",
    "LogRefusedError",
    "LogTooLargeError",
    "PicturesBusyError",
    "Skipped",
    "TooManyLogsError",
    "Uploads",
    "announced_size",
    "check_size",
    "describe_skipped",
    "read_paste",
    "read_uploads",
]
