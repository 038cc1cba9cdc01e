"""Uploaded files, compressed or not, as logs, within the portal's limits."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from django.conf import settings
from django.utils.translation import gettext as _

from kb.intake.limits import (
    MAX_FILES,
    LogRefusedError,
    LogTooLargeError,
    PicturesBusyError,
    check_size,
)
from kb.intake.pictures import with_pictures_read
from kb.intake.skipped import Skipped, describe_skipped
from kb.logs.files import (
    Limits,
    PassedOver,
    Place,
    Source,
    TooManyBytesError,
    TooManyFilesError,
)
from kb.logs.log_file import LogFile
from kb.logs.text import read_texts

_MAX_NAME = 200
_NAMED_IN_REFUSAL = 5
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
# Beside its logs an archive has headers and padding, and may have a core file to get past.
_INFLATED_PER_LOG_BYTE = 4
_INFLATED_PER_FILE = 4096


@dataclass(frozen=True)
class Uploads:
    logs: list[LogFile]
    skipped: list[Skipped]


def read_uploads(uploads: Iterable[Source]) -> Uploads:
    """The logs in these (name, stream) pairs or paths. With no log at all, it refuses."""
    try:
        read = list(_read(list(uploads)))
    except TooManyBytesError:
        raise LogTooLargeError from None
    except TooManyFilesError:
        raise LogRefusedError(
            _("There are more than %(limit)s files. Send the logs of the failed run only.")
            % {"limit": MAX_FILES}
        ) from None
    names = _names([each.place if isinstance(each, PassedOver) else each[0] for each in read])
    logs, skipped = [], []
    times: Counter[str] = Counter()
    for each in read:
        if isinstance(each, PassedOver):
            skipped.append(Skipped(names[each.place], each.reason))
            continue
        # Evidence names its file, so two ranks' `plog.log` must not share a name.
        name = plain = names[each[0]]
        while times[name]:
            times[plain] += 1
            name = f"{plain} ({times[plain]})"
        times[name] += 1
        logs.append(replace(each[1], name=name))
    if not logs:
        is_busy = any(each.reason == "picture_busy" for each in skipped)
        raise (PicturesBusyError if is_busy else LogRefusedError)(_why_no_log(skipped))
    return Uploads(logs, skipped)


def _read(uploads: list[Source]) -> Iterator[tuple[Place, LogFile] | PassedOver]:
    most = settings.FAULTBOOK_MAX_LOG_BYTES
    inflated = _INFLATED_PER_LOG_BYTE * most + _INFLATED_PER_FILE * MAX_FILES
    size = 0
    for each in with_pictures_read(read_texts(uploads, Limits(MAX_FILES, inflated)), uploads):
        if isinstance(each, PassedOver):
            yield each
            continue
        blocks, size_before = [], size
        for block in each.blocks:
            blocks.append(block)
            size = size_before + each.bytes_read()
            check_size(size)
        yield each.place, replace(LogFile.of("".join(blocks)), second_reading=each.second_reading)


def _names(places: list[Place]) -> dict[Place, str]:
    """An archive is part of its files' names only where it tells them from others."""
    levels = zip(*{each.archives for each in places if each.archives}, strict=False)
    shared = len(list(takewhile(lambda level: len(set(level)) == 1, levels)))
    short = {each: Place(each.path, each.archives[shared:]).name for each in places}
    if len(set(short.values())) < len(short):
        short = {each: each.name for each in places}
    return {place: _printable(name) for place, name in short.items()}


def _printable(name: str) -> str:
    if len(name) > _MAX_NAME:  # its start names the host or the archive, and its end the file
        name = f"{name[: _MAX_NAME // 4]}…{name[1 - _MAX_NAME * 3 // 4 :]}"
    return _UNPRINTABLE.sub("?", name)


def _why_no_log(skipped: list[Skipped]) -> str:
    if telling := [each for each in skipped if each.reason != "empty"]:
        return " ".join(map(describe_skipped, telling[:_NAMED_IN_REFUSAL]))
    return _("The log is empty. Paste the error or choose a file.")
