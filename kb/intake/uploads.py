"""Uploaded files, compressed or not, as logs, within the portal's limits."""

from collections.abc import Iterable
from dataclasses import replace

from django.conf import settings

from kb.intake.limits import MAX_FILES, LogTooLargeError, TooManyLogsError, check_size
from kb.intake.naming import Uploads, named
from kb.intake.pictures import with_pictures_read
from kb.logs.files import Limits, PassedOver, Source, TooManyBytesError, TooManyFilesError
from kb.logs.log_file import LogFile
from kb.logs.text import read_texts

# Beside its logs an archive has headers and padding, and may have a core file to get past.
_INFLATED_PER_LOG_BYTE = 4
_INFLATED_PER_FILE = 4096


def read_uploads(uploads: Iterable[Source]) -> Uploads:
    """The logs in these (name, stream) pairs or paths. With no log at all, it refuses."""
    try:
        return _read(list(uploads))
    except TooManyBytesError:
        raise LogTooLargeError from None
    except TooManyFilesError:
        raise TooManyLogsError from None


def _read(uploads: list[Source]) -> Uploads:
    most = settings.FAULTBOOK_MAX_LOG_BYTES
    inflated = _INFLATED_PER_LOG_BYTE * most + _INFLATED_PER_FILE * MAX_FILES
    read, passed_over, size = [], [], 0
    for each in with_pictures_read(read_texts(uploads, Limits(MAX_FILES, inflated)), uploads):
        if isinstance(each, PassedOver):
            passed_over.append(each)
            continue
        blocks, size_before = [], size
        for block in each.blocks:
            blocks.append(block)
            size = size_before + each.bytes_read()
            check_size(size)
        log = replace(LogFile.of("".join(blocks)), second_reading=each.second_reading)
        read.append((each.place, log))
    return named(read, passed_over)
