"""The times in lines. Hosts' clocks differ, so a time orders culprits and seldom picks one."""

import re
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from typing import TypeVar

from kb.signatures.thresholds import LINE_HEAD

Key = TypeVar("Key")

# 2026-03-02 10:11:12,345; 2025-06-19-09:28:35.212.164; E1231 05:04:37.322; ERROR 03-02 10:11:12
_TIME = re.compile(
    r"(?:(\d{4})[-/]?)?(\d\d)[-/]?(\d\d)[-T _](\d\d):(\d\d):(\d\d)(?:[.,](\d{3})\.?(\d{3})?)?"
)
_NO_YEAR = 4  # a leap year that no log has
_YEAR = timedelta(days=366)


def moment_in(line: str) -> datetime | None:
    if not (found := _TIME.search(line, 0, LINE_HEAD)):
        return None
    year, month, day, hour, minute, second, milli, micro = (int(n or 0) for n in found.groups())
    try:
        return datetime(year or _NO_YEAR, month, day, hour, minute, second, milli * 1000 + micro)
    except ValueError:
        return None


def first_moment(lines: Iterable[str]) -> datetime | None:
    return next(filter(None, map(moment_in, lines)), None)


def seconds_between(earlier: datetime, later: datetime) -> float:
    """Without a year it is the shorter way round, so January follows December."""
    if _NO_YEAR not in (earlier.year, later.year):
        return (later - earlier).total_seconds()
    gap = later.replace(year=_NO_YEAR) - earlier.replace(year=_NO_YEAR)
    return ((gap + _YEAR / 2) % _YEAR - _YEAR / 2).total_seconds()


def on_one_scale(moments: Mapping[Key, datetime]) -> dict[Key, float]:
    origin = min(moments.values(), default=datetime.min)
    return {key: seconds_between(origin, moment) for key, moment in moments.items()}
