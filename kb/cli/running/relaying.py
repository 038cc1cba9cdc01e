"""Passes the job's output on as it comes, and hands over a copy."""

import errno
import fcntl
import os
import select
import subprocess
import termios
import threading
import time
from collections.abc import Callable
from contextlib import suppress

_CHUNK = 2**18
_PIPE_HOLDS = 2**20  # at most; what comes beyond it after the job's end is another's
_GRACE = 0.25  # seconds for a helper, such as `tee`, to pass on the job's last words
_MAX_UNENDED = 2**16

Copy = Callable[[bytes], None]


def open_relays(copy: Copy) -> list["Relay"]:
    """Two streams that go to one place stay one, or their order would be lost."""
    places = {}
    for target in (1, 2):
        try:
            status = os.fstat(target)
            places[target] = status.st_dev, status.st_ino
        except OSError:
            # Closed for the job too, but taken here, or one of our pipes would get its number.
            spare = os.open(os.devnull, os.O_WRONLY)
            if spare != target:
                os.dup2(spare, target, inheritable=False)
    if len(places) == 2 and places[1] == places[2]:
        return [Relay((1, 2), copy)]
    return [Relay((target,), copy) for target in places]


class Relay:
    """Each has a thread, so that a stream that nobody reads holds up no other."""

    def __init__(self, targets: tuple[int, ...], copy: Copy) -> None:
        self.targets, self._target, self._copy = targets, targets[0], copy
        self.fault = ""
        self._is_terminal = os.isatty(self._target)
        self._outlet, self.inlet = os.openpty() if self._is_terminal else os.pipe()
        if self._is_terminal:
            modes = termios.tcgetattr(self._target)
            modes[1] &= ~termios.OPOST  # the real terminal does that, once
            termios.tcsetattr(self.inlet, termios.TCSANOW, modes)
            self.copy_size()
        else:
            with suppress(OSError, AttributeError):  # so that a busy machine seldom stalls the job
                fcntl.fcntl(self.inlet, fcntl.F_SETPIPE_SZ, _PIPE_HOLDS)
        self._finishing, self._finish = os.pipe()
        self.ended, self._end = os.pipe()
        self._unended = b""

    def start(self) -> None:
        os.close(self.inlet)
        try:
            threading.Thread(target=self._run, daemon=True).start()
        except RuntimeError:  # no more threads are allowed
            self._hand_over()
            os.close(self._end)

    def finish(self) -> None:
        """The job has ended. `ended` becomes readable once what it wrote is out."""
        os.close(self._finish)

    def copy_size(self) -> None:
        if self._is_terminal:
            with suppress(OSError):
                size = fcntl.ioctl(self._target, termios.TIOCGWINSZ, bytes(8))
                fcntl.ioctl(self._outlet, termios.TIOCSWINSZ, size)

    def _run(self) -> None:
        try:
            if self._pass_until_finished() and self._pass_the_rest():
                self._hand_over()
        finally:
            # Where the reader has left, the job now learns of it as it would have.
            self._is_terminal = False
            os.close(self._outlet)
            self._take(b"\n" if self._unended else b"")
            os.close(self._end)

    def _pass_until_finished(self) -> bool:
        while self._finishing not in select.select([self._outlet, self._finishing], [], [])[0]:
            if not self._pass_some():
                return False
        return True

    def _pass_the_rest(self) -> bool:
        deadline, passed = time.monotonic() + _GRACE, 0
        while passed <= _PIPE_HOLDS:
            if not select.select([self._outlet], [], [], max(0, deadline - time.monotonic()))[0]:
                break
            if not (size := self._pass_some()):
                return False
            passed += size if time.monotonic() < deadline else max(size, _CHUNK // 64)
        return True

    def _hand_over(self) -> None:
        """A daemon that the job left may go on writing, and must not die of a closed pipe."""
        with suppress(OSError):
            subprocess.Popen(
                ["cat"],
                stdin=self._outlet,
                stdout=self._target,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )

    def _pass_some(self) -> int:
        """The bytes passed on; none once either side has closed."""
        try:
            data = os.read(self._outlet, _CHUNK)
        except OSError:  # how a terminal tells that its last writer has left
            return 0
        is_read = self._write(data)
        self._take(data)
        return len(data) if is_read else 0

    def _write(self, data: bytes) -> bool:
        while data:
            try:
                data = data[os.write(self._target, data) :]
            except BlockingIOError:
                select.select([], [self._target], [])
            except OSError as error:
                if error.errno == errno.EPIPE:
                    return False
                self.fault = error.strerror or ""  # a full disk; the job goes on
                break
        return True

    def _take(self, data: bytes) -> None:
        """In whole lines, so that the two streams do not cut into each other's."""
        end = data.rfind(b"\n") + 1
        if not end and len(self._unended) < _MAX_UNENDED:
            self._unended += data
            return
        end = end or len(data)
        lines, self._unended = self._unended + data[:end], data[end:]
        with suppress(Exception):
            self._copy(lines)
