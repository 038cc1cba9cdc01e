"""Finds the log files that a run wrote beside its output, and no other run's."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from kb.cli.running.processes import Setting
from kb.logs.places import expanded
from kb.packs import rules_of

_CLOCK_SLACK = 0.02  # seconds; files are stamped by a coarser clock


def logs_of_run(
    run: Mapping[str, Any], settings: Sequence[Setting]
) -> tuple[dict[str, Path], list[str]]:
    """Its own by their names, and the names of those written meanwhile by nobody known."""
    own, others, (first, last) = set(run["own"]), set(run["others"]), run["born"]
    found: dict[str, Path] = {}
    doubtful: list[str] = []
    for rule in rules_of("run_logs"):
        for folder, is_chosen in _folders(rule["folders"], settings).items():
            sure, unknown = {}, {}
            for path, pid in _written(folder, rule["pattern"], run["started_at"] - _CLOCK_SLACK):
                name = path.relative_to(folder).as_posix()
                name = path.as_posix() if name in found else name
                if pid in own or (first <= pid <= last and pid not in others):
                    sure[name] = path
                elif pid not in others:
                    unknown[name] = path
            # A container numbers its processes itself. A folder named for the run vouches for them.
            if is_chosen and not sure:
                sure, unknown = unknown, {}
            found |= sure
            doubtful += unknown
    return dict(sorted(found.items())), sorted(doubtful)


def _folders(choices: Sequence[str], settings: Sequence[Setting]) -> dict[Path, bool]:
    """The one that each process used, and whether its environment chose it."""
    folders: dict[Path, bool] = {}
    for setting in settings:
        for choice in choices:
            if folder := expanded(choice, setting.environment):
                folders.setdefault(
                    Path(os.path.realpath(Path(setting.folder, folder))), "$" in choice
                )
                break
    return folders


def _written(folder: Path, pattern: str, since: float) -> Iterator[tuple[Path, int]]:
    for parent, _folders, names in os.walk(folder):
        for name in names:
            with suppress(OSError, ValueError):
                path = Path(parent, name)
                if (
                    (found := re.fullmatch(pattern, name))
                    and path.is_file()
                    and path.stat().st_mtime >= since
                ):
                    yield path, int(found[1])
