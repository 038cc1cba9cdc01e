"""Gives each file that was read, or passed over, the name by which the answer knows it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from django.utils.translation import gettext as _

from kb.intake.limits import LogRefusedError, PicturesBusyError
from kb.intake.skipped import Skipped, describe_skipped
from kb.logs.files import PassedOver, Place
from kb.logs.log_file import LogFile

_MAX_NAME = 200
_NAMED_IN_REFUSAL = 5
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


@dataclass(frozen=True)
class Uploads:
    logs: list[LogFile]
    skipped: list[Skipped]


def named(read: Sequence[tuple[Place, LogFile]], passed_over: Sequence[PassedOver]) -> Uploads:
    """With no log at all, it refuses."""
    names = _names([*(place for place, _log in read), *(each.place for each in passed_over)])
    skipped = [Skipped(names[each.place], each.reason) for each in passed_over]
    logs = []
    times: Counter[str] = Counter()
    for place, log in read:
        # Evidence names its file, so two ranks' `plog.log` must not share a name.
        name = plain = names[place]
        while times[name]:
            times[plain] += 1
            name = f"{plain} ({times[plain]})"
        times[name] += 1
        logs.append(replace(log, name=name))
        if log.kept and log.kept.is_partial:
            skipped.append(Skipped(name, "thinned"))
    if not logs:
        is_busy = any(each.reason == "picture_busy" for each in skipped)
        raise (PicturesBusyError if is_busy else LogRefusedError)(_why_no_log(skipped))
    return Uploads(logs, skipped)


def _names(places: list[Place]) -> dict[Place, str]:
    """An archive is part of its files' names only where it tells them from others."""
    levels = zip(*{each.archives for each in places if each.archives}, strict=False)
    shared = len(list(takewhile(lambda level: len(set(level)) == 1, levels)))
    short = {each: Place(each.path, each.archives[shared:]).name for each in places}
    if len(set(short.values())) < len(short):
        short = {each: each.name for each in places}
    return {place: printable_name(name) for place, name in short.items()}


def printable_name(name: str) -> str:
    if len(name) > _MAX_NAME:  # its start names the host or the archive, and its end the file
        name = f"{name[: _MAX_NAME // 4]}…{name[1 - _MAX_NAME * 3 // 4 :]}"
    return _UNPRINTABLE.sub("?", name)


def _why_no_log(skipped: list[Skipped]) -> str:
    if telling := [each for each in skipped if each.reason != "empty"]:
        return " ".join(map(describe_skipped, telling[:_NAMED_IN_REFUSAL]))
    return _("The log is empty. Paste the error or choose a file.")
