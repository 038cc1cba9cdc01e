"""Calls to a platform: their time limit, and their failures."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

TIMEOUT_SECONDS = 30

_T = TypeVar("_T")


class PlatformError(Exception):
    """The platform refused the bot, or something that it asked for."""


def within_timeout(call: Callable[[], _T]) -> _T:
    """For the calls that the SDKs make with no timeout, where a bot would wait for ever."""
    outcome: Future[_T] = Future()

    def run() -> None:
        try:
            outcome.set_result(call())
        except Exception as error:
            outcome.set_exception(error)

    # An executor's thread that never returns would keep the process from ending.
    threading.Thread(target=run, daemon=True).start()
    return outcome.result(TIMEOUT_SECONDS)


def describe(error: BaseException) -> str:
    """Other errors may quote a log, or an address that holds a token."""
    return str(error) if isinstance(error, PlatformError) else type(error).__name__
