"""Starts the process that diagnoses, once it is needed, and feeds it."""

import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from typing import IO, Any

from kb.cli.running import AS_REPORTER, frames
from kb.cli.running.backlog import Backlog

_UNREAD = 2**23  # bytes of output; a job that prints less and succeeds starts no reporter
_NICENESS = 10
# With this process's own path: the job's folder may have a `yaml.py`, or a `kb` of its own.
_PROGRAM = (
    "import sys; sys.path[:] = sys.argv.pop(1).split({!r}); from portal.cli import main; main()"
)


class Reporter:
    def __init__(self, server: str | None, language: str | None) -> None:
        self.report = b""
        self._options = [
            f"--{name}={value}"
            for name, value in (("server", server), ("lang", language))
            if value is not None
        ]
        self._backlog = Backlog()
        self._taken = 0
        self._ending: dict[str, Any] = {}
        self._once = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self.ended = -1  # after `conclude`, it becomes readable when `report` is there
        self._thread = threading.Thread(target=self._run, daemon=True)

    def take(self, output: bytes) -> None:
        self._backlog.add(output)
        self._taken += len(output)
        if self._taken > _UNREAD:
            self._start()

    def conclude(self, ending: dict[str, Any]) -> None:
        self._ending = ending
        self._backlog.close()
        self._start()
        self.ended, end = os.pipe()

        def tell() -> None:
            self._thread.join()
            os.close(end)

        threading.Thread(target=tell, daemon=True).start()

    def stop(self) -> None:
        if self._process:
            self._process.kill()

    def _start(self) -> None:
        if self._once.acquire(blocking=False):
            self._thread.start()

    def _run(self) -> None:
        colour = ["--force-color"] * (os.isatty(2) and not os.environ.get("NO_COLOR"))
        path = os.pathsep.join(sys.path)
        program = [sys.executable, "-c", _PROGRAM.format(os.pathsep), path, "run", AS_REPORTER]
        try:
            self._process = subprocess.Popen(
                [*program, *self._options, *colour],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                start_new_session=True,  # out of reach of the signals that are meant for the job
            )
        except OSError as error:
            self.report = f"faultbook: no diagnosis: {error.strerror}.\n".encode()
            self._feed(None)
            return
        if not self._ending:
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, self._process.pid, _NICENESS)
        assert self._process.stdout
        threading.Thread(target=self._feed, args=[self._process.stdin], daemon=True).start()
        self.report = (
            self._process.stdout.read() or b"faultbook: no diagnosis: its process was ended.\n"
        )

    def _feed(self, pipe: IO[bytes] | None) -> None:
        pieces = self._backlog.pieces()
        if pipe:
            with suppress(OSError), pipe:
                for piece in pieces:
                    if isinstance(piece, int):
                        pipe.write(frames.frame(frames.LOST_LINES, b"%d" % piece))
                    else:
                        pipe.write(frames.frame(frames.OUTPUT, piece))
                pipe.write(frames.frame(frames.ENDING, json.dumps(self._ending).encode()))
        for _unread in pieces:  # with no reporter, nothing need pile up
            pass
