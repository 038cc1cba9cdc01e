"""Counts and clean-ups, which no reader is told of and no request waits for."""

import atexit
import logging
import os
import threading
from collections import deque
from collections.abc import Callable

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection

GATHER_SECONDS = 0.5
_EXIT_SECONDS = 5

logger = logging.getLogger(__name__)

Write = Callable[[], None]


class BackgroundWrites:
    """One thread a process does the writes in order, and keeps them while the database is busy."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._writes: deque[tuple[Write, threading.Event]] = deque()
        self._hurry = threading.Event()
        self._starting = threading.Lock()
        self._thread: threading.Thread | None = None

    def write_later(self, write: Write) -> None:
        """Return at once. The write must be all or nothing, as it may be tried again."""
        # Inside a transaction the caller may hold the very lock that the thread would wait for.
        if connection.in_atomic_block or not settings.CURATION_WRITES_IN_BACKGROUND:
            _attempt(write)
            return
        self._writes.append((write, threading.Event()))
        with self._starting:
            if self._thread is None:
                thread = threading.Thread(target=self._run, name="curation", daemon=True)
                thread.start()
                self._thread = thread

    def flush(self, seconds: float = _EXIT_SECONDS) -> bool:
        """Whether all that was waiting has been written within the time."""
        waiting = self._writes.copy()
        self._hurry.set()
        return not waiting or waiting[-1][1].wait(seconds)

    def _run(self) -> None:
        while True:
            self._hurry.wait(GATHER_SECONDS)
            self._hurry.clear()
            for _ in range(len(self._writes)):
                write, done = self._writes[0]
                if not _attempt(write):
                    connection.close()
                    break
                self._writes.popleft()
                done.set()


def _attempt(write: Write) -> bool:
    """False if it is worth another try. Errors may quote a log, so only their kind is logged."""
    try:
        write()
    except (OperationalError, InterfaceError) as error:
        logger.info("The database has not taken a background write yet: %s", type(error).__name__)
        return False
    except Exception as error:
        logger.error("A count or a clean-up was not stored: %s", type(error).__name__)
    return True


background_writes = BackgroundWrites()
atexit.register(background_writes.flush)
# A forked worker has no thread, and its parent will do the writes that were waiting.
os.register_at_fork(after_in_child=background_writes.reset)
