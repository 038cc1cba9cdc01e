"""Logs on this machine, answered from the local data or by a portal."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import IO, cast

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _

from kb.cli.remote import Files, Portal, TooLargeError
from kb.diagnosis import Question, diagnose
from kb.intake import MAX_FILES, LogRefusedError
from kb.intake.streaming import read_streams
from kb.logs.files import Folder, Source
from kb.logs.pictures.formats import MAX_BYTES, is_picture
from kb.logs.streams import Stream, chunks_of
from kb.matching.watching import watch_list
from kb.presentation.data import Data, answer_data
from kb.presentation.explanation import explanation_data
from kb.reducing import Brief
from kb.reducing.thresholds import WHOLE


class LocalData:
    """It is asked as a `Portal` is."""

    def __init__(self) -> None:
        self.briefed_at: datetime | None = None

    def brief(self, *, is_baseline: bool = False) -> Brief:
        self.briefed_at = self.briefed_at or timezone.now()
        return Brief(watch_list())

    def ask(self, question: Question, *, explain: bool = False) -> Data:
        diagnosis = diagnose(replace(question.unnamed_if_alone(), reduced_at=self.briefed_at))
        answer = answer_data(diagnosis)
        return answer | {"explanation": explanation_data(diagnosis)} if explain else answer


def answerer(server: str | None) -> LocalData | Portal:
    return LocalData() if server is None else Portal(server, settings.FAULTBOOK_API_KEY)


def answer_for_paths(
    paths: Sequence[str],
    baseline: Sequence[str],
    stated: Mapping[str, str],
    server: str | None,
    *,
    explain: bool,
    pasted: str = "",
) -> Data:
    if "-" in paths and "-" in baseline:
        raise LogRefusedError(_("Standard input cannot be both the log and the baseline."))
    asked = answerer(server)
    sources, good_sources = list(_sources(paths)), list(_sources(baseline))
    if pasted.strip():
        sources.insert(0, ("", cast(IO[bytes], Stream([pasted.encode(errors="replace")]))))
    try:
        if isinstance(asked, Portal) and (small := _if_small(sources, good_sources)):
            with suppress(TooLargeError):
                return asked.ask_as_they_are(*small, stated, explain=explain)
        read = partial(read_streams, reads_pictures=server is None)
        files = read(sources, asked.brief)
        question = Question(files=files.logs, skipped=files.skipped, stated=stated)
        if good_sources:
            brief = partial(asked.brief, is_baseline=True)
            question = question.with_baseline(partial(read, good_sources, brief))
    finally:
        if not isinstance(sys.exception(), KeyboardInterrupt):
            _drain_input([*paths, *baseline])
    return asked.ask(question, explain=explain)


def _if_small(logs: list[Source], baseline: list[Source]) -> tuple[Files, Files] | None:
    """Files that the portal can unpack itself. It may also read a picture that this side cannot."""
    read: list[Files] = []
    room, has_picture = MAX_BYTES, False
    for sources in (logs, baseline):
        read.append([])
        for each in sources:
            if isinstance(each, tuple):
                name, data = each[0], cast(Stream, each[1]).peek(room + 1)
            elif isinstance(each, Path) and each.is_file() and os.access(each, os.R_OK):
                with each.open("rb") as file:
                    name, data = each.as_posix(), file.read(room + 1)
            else:
                return None
            if (room := room - len(data)) < 0 or len(sources) > MAX_FILES:
                return None
            if is_picture(data):
                # With its folders, the portal would take it for one that lay among the logs.
                name, has_picture = name.rpartition("/")[2], True
            read[-1].append((name, data))
    return (read[0], read[1]) if has_picture or MAX_BYTES - room <= WHOLE else None


def _sources(names: Iterable[str]) -> Iterator[Source]:
    """Files are named from their folder on. Several folders keep what tells them apart."""
    is_folder = {name: name != "-" and _is_folder(name) for name in names}
    folders = {
        name: Path(os.path.normpath(Path(name).absolute())) for name in is_folder if is_folder[name]
    }
    common = os.path.commonpath(list(folders.values())) if folders else ""
    for name in is_folder:
        if name in folders:
            yield Folder(Path(name), "/".join(folders[name].relative_to(common).parts))
        else:
            yield (
                ("", cast(IO[bytes], Stream(chunks_of(sys.stdin.buffer.read))))
                if name == "-"
                else Path(name)
            )


def _is_folder(name: str) -> bool:
    """A misspelt name is refused before the others are read."""
    try:
        return stat.S_ISDIR(Path(name).stat().st_mode)
    except OSError as error:
        raise LogRefusedError(f"{name} cannot be read: {error.strerror}.") from error


def _drain_input(paths: Sequence[str]) -> None:
    """Closing the pipe early would kill the job that writes to it."""
    while "-" in paths and not sys.stdin.isatty() and sys.stdin.buffer.read(2**20):
        pass
