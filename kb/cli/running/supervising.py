"""Starts the job, stands beside it, and ends as it ended."""

import ctypes
import errno
import os
import resource
import select
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from kb.cli.running.options import read_options
from kb.cli.running.processes import Processes, environment_of
from kb.cli.running.relaying import Relay, open_relays
from kb.cli.running.reporter import Reporter
from kb.cli.running.signals import Signals

_NOT_FOUND, _NOT_RUNNABLE = 127, 126
_PR_SET_PDEATHSIG = 1
# Whoever pressed Ctrl+C, or closed the pipe, knows why the job ended.
_WANTED_ENDS = (signal.SIGINT, signal.SIGPIPE)
_REPORT_SECONDS = 120


def run(arguments: list[str]) -> NoReturn:
    options = read_options(arguments)
    reporter = Reporter(options.server, options.lang)
    processes = Processes()
    try:
        relays = open_relays(reporter.take)
    except OSError as error:
        _say(f"the command runs unwatched: {error.strerror}.")
        relays = []
    signals = Signals()
    try:
        job = _start(options.command, relays)
    except OSError as error:
        is_absent = error.errno in (errno.ENOENT, errno.ENOTDIR)
        _say(f"{options.command[0]}: {'command not found' if is_absent else error.strerror}")
        os._exit(_NOT_FOUND if is_absent else _NOT_RUNNABLE)
    try:
        for each in relays:
            each.start()
        _stand_by(job, signals, relays, processes)
        _conclude(job.returncode, options.command, signals, relays, processes, reporter)
    except Exception as error:
        _say(f"no diagnosis: {error!r}")
    finally:
        status = job.wait()
        with suppress(Exception):
            reporter.stop()
        _end_as(status)


def _start(command: list[str], relays: list[Relay]) -> "subprocess.Popen[bytes]":
    outputs = {target: each.inlet for each in relays for target in each.targets}

    def start(arguments: list[str]) -> "subprocess.Popen[bytes]":
        return subprocess.Popen(
            arguments,
            stdout=outputs.get(1),
            stderr=outputs.get(2),
            close_fds=False,  # MPI's launchers and make's job server hand some down
            env=environment_of("self") or None,  # as it came: Python adds to it in the C locale
            preexec_fn=_dying_with_parent(),
        )

    try:
        return start(command)
    except OSError as error:
        if error.errno != errno.ENOEXEC:
            raise
    return start(["/bin/sh", "-c", '"$@"', "sh", *command])  # a script with no #! line


def _dying_with_parent() -> Callable[[], object] | None:
    """SIGKILL cannot be passed on, so the kernel is asked to."""
    prctl = getattr(ctypes.CDLL(None), "prctl", None)
    return (lambda: prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)) if prctl else None


def _stand_by(
    job: "subprocess.Popen[bytes]", signals: Signals, relays: list[Relay], processes: Processes
) -> None:
    while True:
        with suppress(OSError):
            processes.look(job.pid)
        if job.poll() is not None:
            return
        for number in signals.wait(processes.pause):
            if number == signal.SIGWINCH:
                for each in relays:
                    each.copy_size()
            signals.pass_on(number, job.pid)


def _conclude(
    status: int,
    command: list[str],
    signals: Signals,
    relays: list[Relay],
    processes: Processes,
    reporter: Reporter,
) -> None:
    """From here on, a signal that would end a program ends the waiting."""
    signals.wait(0)
    for each in relays:
        each.finish()
    if not all(_waited(each.ended, signals, None) for each in relays):
        return
    for fault in {each.fault for each in relays if each.fault}:
        _say(f"some of the command's output could not be written: {fault}.")
    is_wanted = -status in _WANTED_ENDS or status - 128 in _WANTED_ENDS
    if not status or is_wanted or signals.was_interrupted:
        return
    reporter.conclude({"status": status, "command": command, **processes.facts()})
    if _waited(reporter.ended, signals, _REPORT_SECONDS):
        _write(b"\n" + reporter.report)
    else:
        _say("the diagnosis was given up.")


def _waited(ended: int, signals: Signals, seconds: float | None) -> bool:
    deadline = time.monotonic() + (seconds or float("inf"))
    while not select.select([ended], [], [], 0)[0]:
        if time.monotonic() > deadline or signals.ends_waiting(signals.wait(1, also=ended)):
            return False
    return True


def _say(sentence: str) -> None:
    _write(f"faultbook: {sentence}\n".encode(errors="replace"))


def _write(data: bytes) -> None:
    """Where nobody reads standard error, it gives up."""
    with suppress(OSError):
        while data and sys.stderr and select.select([], [2], [], 10)[1]:
            data = data[os.write(2, data[: select.PIPE_BUF]) :]


def _end_as(status: int) -> NoReturn:
    """A shell, or a scheduler, tells death by a signal from an exit status."""
    if status < 0:
        with suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # ours would overwrite the job's
            signal.signal(-status, signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    os._exit(status if status >= 0 else 128 - status)
