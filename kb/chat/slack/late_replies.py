"""Slack gives a command three seconds. An answer that takes longer follows by `response_url`."""

import json
import logging
import threading
import urllib.request
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait

from django.db import connections
from django.utils import translation
from django.utils.translation import gettext as _

from kb.chat.calls import TIMEOUT_SECONDS, describe
from kb.chat.slash_commands import ephemeral

logger = logging.getLogger(__name__)

# With the final slash, after which nothing can change the host.
SLACKS_ADDRESSES = ("https://hooks.slack.com/", "https://hooks.slack-gov.com/")
PATIENCE_SECONDS = 1.0
_MAX_WAITING = 32

_threads = ThreadPoolExecutor(2, "slack")
_room = threading.Semaphore(_MAX_WAITING)
_waiting_turn = threading.Lock()


def is_slacks(url: str) -> bool:
    return url.startswith(SLACKS_ADDRESSES)


def in_time(reply: Callable[[], str], response_url: str) -> str:
    """The reply if it is quick, and else word that it is coming."""
    if not _room.acquire(blocking=False):
        return _("I am busy with other questions. Try again shortly.")
    handed_over: Future[str] = Future()
    _threads.submit(_work, reply, translation.get_language(), handed_over, response_url)
    # One request waits at a time, or the next in the server's queue would be late.
    if _waiting_turn.acquire(blocking=False):
        try:
            wait([handed_over], PATIENCE_SECONDS)
        finally:
            _waiting_turn.release()
    # Whichever side comes first settles the way by which the reply goes, so that it goes once.
    return _("Looking. The answer follows here.") if handed_over.cancel() else handed_over.result()


def _work(reply: Callable[[], str], language: str | None, to: Future[str], url: str) -> None:
    try:
        with translation.override(language):
            text = _whatever_happens(reply)
        if to.set_running_or_notify_cancel():
            to.set_result(text)
        else:
            _post(url, text)
    except Exception as error:
        logger.error("A reply was not sent to Slack: %s", describe(error))
    finally:
        _room.release()
        connections.close_all()


def _whatever_happens(reply: Callable[[], str]) -> str:
    try:
        return reply()
    except Exception as error:
        logger.error("A command was not answered: %s", describe(error))
        return _("I could not answer that. Try again, or paste the log in the portal.")


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, *_: object, **__: object) -> None:
        return None


def _post(url: str, text: str) -> None:
    body = json.dumps(ephemeral(text)).encode()
    request = urllib.request.Request(url, body, {"Content-Type": "application/json"})
    urllib.request.build_opener(_NoRedirects).open(request, timeout=TIMEOUT_SECONDS).close()
