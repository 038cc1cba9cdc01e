"""The reporter's own work: the job's output, its logs and its versions in; the answer out."""

import json
import os
import signal
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from typing import IO, Any, cast

from django.conf import settings
from django.utils.translation import gettext as _

from kb.cli.asking import LocalData
from kb.cli.remote import Portal, RemoteError
from kb.cli.running import frames
from kb.cli.running.installed import installed_versions
from kb.cli.running.processes import Setting
from kb.cli.running.run_logs import logs_of_run
from kb.diagnosis import Question
from kb.intake import Skipped
from kb.intake.streaming import read_streams
from kb.logs.files import Folder, Source
from kb.logs.streams import CHUNK, Stream
from kb.matching.reading import versions_in
from kb.presentation.data import Data
from kb.reducing import Brief, WatchList
from kb.versions.environment import Strength

_OUTPUT = "output"
_SERVER_SECONDS = 20  # a failed job's allocation is held meanwhile


def report_on(stream: IO[bytes], server: str | None) -> Data:
    asked = (
        LocalData()
        if server is None
        else Portal(server, settings.FAULTBOOK_API_KEY, _SERVER_SECONDS)
    )
    run = _Run(stream)

    def brief() -> Brief:
        try:
            return asked.brief()
        except RemoteError:
            if run.ending:
                raise
            # The portal may be back when the job ends. No case had a say in what is kept.
            asked.briefed_at = datetime.fromtimestamp(0, UTC)
            return Brief(WatchList(()))

    files = read_streams(run.sources(), brief)
    printed = {
        each.component
        for each in versions_in(files.logs).statements
        if each.strength >= Strength.LISTED
    }
    # What the job printed of itself is nearer the truth: it may have run in a container.
    installed = installed_versions(run.ending["command"], run.settings)
    question = Question(
        files=files.logs,
        skipped=[*files.skipped, *run.skipped],
        stated={name: version for name, version in installed.items() if name not in printed},
        exit_status=run.exit_status,
    )
    if run.has_lost_lines:
        asked.briefed_at = datetime.fromtimestamp(0, UTC)
        question = replace(question, skipped=[*question.skipped, Skipped(_OUTPUT, "thinned")])
    return asked.ask(question)


class _Run:
    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self.ending: dict[str, Any] = {}
        self.skipped: list[Skipped] = []
        self.has_lost_lines = False

    @property
    def exit_status(self) -> int:
        status = int(self.ending["status"])
        return status if status >= 0 else 128 - status

    @property
    def settings(self) -> list[Setting]:
        """Those that were seen, the latest first, and last the command's own."""
        command = self.ending["command"]
        named = dict(each.split("=", 1) for each in command if each.find("=") > 0)  # env A=b …
        own = Setting(command[0], ".", {**os.environ, **named})
        return [*(Setting(*each) for each in self.ending["settings"]), own]

    def sources(self) -> Iterator[Source]:
        """The other logs are known only once the output has ended."""
        output = Stream(self._output())
        yield _OUTPUT, cast(IO[bytes], output)
        output.skip_rest()
        own, doubtful = logs_of_run(self.ending, self.settings)
        self.skipped = [Skipped(name, "other_run") for name in doubtful]
        yield from (Folder(path, name) for name, path in own.items())

    def _output(self) -> Iterator[bytes]:
        has_words = False
        for kind, content in frames.read_frames(self._stream):
            if kind == frames.OUTPUT:
                has_words = has_words or bool(content.strip())
                yield content
            elif kind == frames.LOST_LINES:
                self.has_lost_lines = True
                whole, rest = divmod(int(content), CHUNK)
                yield from (b"[...]" + b"\n" * size for size in [CHUNK] * whole + [rest])
            else:
                self.ending = json.loads(content)
        if not self.ending:
            raise SystemExit  # the job succeeded
        if (status := self.ending["status"]) < 0:
            yield f"{signal.strsignal(-status)}\n".encode()  # as a shell would say it
        elif not has_words:
            yield (_("The command printed nothing, and ended with status %s.") % status).encode()
