"""Passes signals on to the job, each once.

The job stays in this process group, so that the terminal and a scheduler reach it as they would
have. A signal to the whole group has reached it already, and a second Ctrl+C would cut short its
saving of a checkpoint. Only a bystander in the group can tell which kind has come.
"""

import os
import select
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

_ENDING = (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM)
_PASSED_ON = (
    *_ENDING,
    *(signal.SIGUSR1, signal.SIGUSR2, signal.SIGALRM, signal.SIGABRT, signal.SIGXCPU),
    *(signal.SIGWINCH, signal.SIGCONT, signal.SIGTSTP),
)
_SAME_SENDING = 0.05  # seconds in which a scheduler signals each of a job's processes


class Signals:
    def __init__(self) -> None:
        self.was_interrupted = False
        self._arrived, wake = os.pipe()
        os.set_blocking(wake, False)
        signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
        # What was ignored, as under nohup, stays so for the job.
        caught = [each for each in _PASSED_ON if signal.getsignal(each) != signal.SIG_IGN]
        self._bystander = _bystander()
        self._seen: set[int] = set()
        for number in (*caught, signal.SIGCHLD):
            signal.signal(number, lambda *_: None)

    def wait(self, seconds: float, also: int | None = None) -> list[int]:
        """The signals that came. A child's end, or something to read in `also`, ends it too."""
        watched = [self._arrived] if also is None else [self._arrived, also]
        if self._arrived not in select.select(watched, [], [], seconds)[0]:
            return []
        numbers = [each for each in os.read(self._arrived, 256) if each != signal.SIGCHLD]
        self.was_interrupted |= signal.SIGINT in numbers
        return numbers

    def ends_waiting(self, numbers: list[int]) -> bool:
        return any(each in _ENDING for each in numbers)

    def pass_on(self, number: int, job: int) -> None:
        with suppress(OSError):
            # After a resize the job must look again, as its own terminal has only now followed.
            is_due = number in (signal.SIGWINCH, signal.SIGCONT)
            if is_due or not self._reached_group(number) or os.getpgid(job) != os.getpgrp():
                os.kill(job, number)
        if number == signal.SIGTSTP:
            handler = signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)  # so that the shell gets its prompt back
            signal.signal(number, handler)

    def _reached_group(self, number: int) -> bool:
        if number not in self._seen and (old := self._bystander):
            if number not in _pending(old.pid):
                time.sleep(_SAME_SENDING)
            if _pending(old.pid):
                self._bystander = _bystander()  # a pending signal cannot be taken back
                self._seen |= _pending(old.pid)
                old.kill()
                old.communicate()
        has_reached = number in self._seen
        self._seen.discard(number)
        return has_reached


def _bystander() -> "subprocess.Popen[bytes] | None":
    """It blocks every signal, and ends when this process does."""
    own = signal.pthread_sigmask(signal.SIG_BLOCK, _PASSED_ON)
    try:
        quiet = subprocess.DEVNULL
        return subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=quiet, stderr=quiet)
    except OSError:
        return None
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, own)


def _pending(pid: int) -> set[int]:
    with suppress(OSError, IndexError):
        mask = int(Path(f"/proc/{pid}/status").read_text().split("ShdPnd:")[1].split()[0], 16)
        return {int(each) for each in _PASSED_ON if mask >> (each - 1) & 1} - {
            signal.SIGWINCH,
            signal.SIGCONT,
        }
    return set()
