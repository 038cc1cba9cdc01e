"""The job's output that the reporter has yet to read. Adding to it never waits for the reporter."""

import os
import shutil
import tempfile
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from typing import IO

PIECE = 2**18
IN_MEMORY = 2**25
ON_DISK = 2**32  # and no more than a tenth of what is free


class Backlog:
    """Where there is no room, the oldest in memory goes: the end of a log tells most."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._newest = bytearray()
        self._held: deque[bytes] = deque()
        self._spill: IO[bytes] | None = None
        self._disk_room = self._written = self._read = 0
        self._lost_lines = self._size = 0
        self._has_lost = self._is_closed = False

    def add(self, data: bytes) -> None:
        with self._changed:
            self._newest += data
            if len(self._newest) < PIECE:
                return
            self._hold_newest()
            while self._size > IN_MEMORY:
                oldest = self._held.popleft()
                self._size -= len(oldest)
                if self._has_lost or not self._spilled(oldest):
                    self._has_lost = True
                    self._lost_lines += oldest.count(b"\n")

    def close(self) -> None:
        with self._changed:
            self._hold_newest()
            self._is_closed = True

    def pieces(self) -> Iterator[bytes | int]:
        """In order, until it is closed. A number stands for so many lines that were lost."""
        while (piece := self._next()) is not None:
            yield piece

    def _next(self) -> bytes | int | None:
        with self._changed:
            self._changed.wait_for(lambda: self._held or self._is_closed)
            if self._spill and self._read < self._written:
                data = os.pread(
                    self._spill.fileno(), min(PIECE, self._written - self._read), self._read
                )
                self._read += len(data)
                if self._read == self._written:
                    self._read = self._written = 0
                return data
            if self._has_lost:
                lines, self._lost_lines, self._has_lost = self._lost_lines, 0, False
                return lines
            if not self._held:
                return None
            self._size -= len(self._held[0])
            return self._held.popleft()

    def _hold_newest(self) -> None:
        self._held.append(bytes(self._newest))
        self._size += len(self._newest)
        self._newest.clear()
        self._changed.notify()

    def _spilled(self, data: bytes) -> bool:
        with suppress(OSError):
            if self._spill is None:
                self._spill = tempfile.TemporaryFile()  # noqa: SIM115  # it lasts as the process does
                self._disk_room = min(ON_DISK, shutil.disk_usage(tempfile.gettempdir()).free // 10)
            fits = self._written + len(data) <= self._disk_room
            if fits and os.pwrite(self._spill.fileno(), data, self._written) == len(data):
                self._written += len(data)
                return True
        return False
