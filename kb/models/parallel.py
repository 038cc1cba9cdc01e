"""Spreads work that needs no database over the machine's cores."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Sequence
from typing import TypeVar

_MAX_PROCESSES = 8

Item = TypeVar("Item")
Result = TypeVar("Result")


def map_on_cores(
    work: Callable[[Item], Result], items: Sequence[Item], *, min_share: int = 50
) -> list[Result]:
    """`min_share` is the number of items that repay the start of a process."""
    processes = min(os.cpu_count() or 1, _MAX_PROCESSES, len(items) // min_share)
    # A fork copies the locks that other threads hold, so a server's worker does it all itself.
    if processes < 2 or threading.active_count() > 1:
        return list(map(work, items))
    # What these import and compile, every process then inherits.
    first = list(map(work, items[: min_share // 5]))
    # Unlike an executor's, a pool's processes end when their parent is killed.
    ignore_interrupt = (signal.SIGINT, signal.SIG_IGN)
    with multiprocessing.get_context("fork").Pool(
        processes, signal.signal, ignore_interrupt
    ) as pool:
        return first + pool.map(work, items[len(first) :])
