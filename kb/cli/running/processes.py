"""Follows the job's processes in /proc, to know later which logs and which Python were its own."""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.02, 2  # seconds; it grows with the job's age
_LOOKS_AT_EACH = 3  # the first may come before the process has become what it will be
_MAX_SETTINGS = 64


class Setting(NamedTuple):
    """How a process was started."""

    program: str
    folder: str
    environment: dict[str, str]


class Processes:
    def __init__(self) -> None:
        self._started_at, self._started = time.time(), time.monotonic()
        self._alive: set[int] = set()
        self._own: set[int] = set()
        self._others: set[int] = set()
        self._young: dict[int, int] = {}
        self._settings: dict[int, Setting] = {}
        self._last_seen: dict[int, float] = {}
        self._first = 0

    @property
    def pause(self) -> float:
        return min(_LONGEST_PAUSE, _SHORTEST_PAUSE + (time.monotonic() - self._started) / 20)

    def look(self, job: int) -> None:
        self._first = job
        alive = {int(each) for each in os.listdir("/proc") if each.isdecimal()}  # noqa: PTH208  # thousands
        parents = {pid: _parent_of(pid) for pid in alive - self._alive}
        self._alive = alive
        self._own -= parents.keys()  # a number may be used again
        new = {job} & parents.keys()
        while found := {
            pid for pid in parents.keys() - new if parents[pid] in self._own or parents[pid] in new
        }:
            new |= found
        self._own |= new
        self._others |= {pid for pid, parent in parents.items() if parent} - new
        self._others -= new
        self._young |= dict.fromkeys(new, _LOOKS_AT_EACH)
        for pid, looks in self._young.items():
            self._young[pid] = looks - 1
            if setting := _setting_of(pid):
                self._settings[pid] = setting
        self._young = {pid: looks for pid, looks in self._young.items() if looks}
        self._last_seen |= dict.fromkeys(alive & self._settings.keys(), time.monotonic())
        for pid in self._latest_first()[_MAX_SETTINGS:]:
            del self._settings[pid]
            self._last_seen.pop(pid, None)

    def facts(self) -> dict[str, Any]:
        last = self._first
        with suppress(OSError, ValueError):
            last = int(Path("/proc/loadavg").read_text().split()[-1])
        return {
            "started_at": self._started_at,
            "own": [self._first, *self._own],
            "others": list(self._others),
            "born": [self._first, last],  # the numbers that were given out meanwhile
            "settings": [self._settings[pid] for pid in self._latest_first()],
        }

    def _latest_first(self) -> list[int]:
        return sorted(
            self._settings, key=lambda pid: (self._last_seen.get(pid, 0), pid), reverse=True
        )


def environment_of(process: int | str) -> dict[str, str]:
    with suppress(OSError):
        entries = os.fsdecode(Path(f"/proc/{process}/environ").read_bytes()).split("\0")
        return dict(each.split("=", 1) for each in entries if each.find("=") > 0)
    return {}


def _parent_of(pid: int) -> int:
    with suppress(OSError, IndexError):
        return int(Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[1])
    return 0


def _setting_of(pid: int) -> Setting | None:
    with suppress(OSError):
        program = os.fsdecode(Path(f"/proc/{pid}/cmdline").read_bytes().partition(b"\0")[0])
        if environment := environment_of(pid):
            return Setting(program, str(Path(f"/proc/{pid}/cwd").readlink()), environment)
    return None
