"""What the bots that hold a connection open have in common."""

import io
import logging
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from django.db import close_old_connections
from django.utils import translation
from django.utils.translation import gettext as _

from kb.access.counters import take
from kb.chat.admission import Asker
from kb.chat.asking import asker_language
from kb.chat.lookup import look_up, refusal_reply
from kb.intake import LogRefusedError
from kb.models.active_packs import follow_packs

logger = logging.getLogger(__name__)

TIMEOUT_SECONDS = 30
_REMEMBERED_SECONDS = 2 * 86400  # Feishu redelivers for hours

_T = TypeVar("_T")


class PlatformError(Exception):
    """The platform refused the bot, or something that it asked for."""


@dataclass(frozen=True)
class Message:
    text: str = ""
    # Each file's name, and how to download it.
    files: Sequence[tuple[str, Callable[[], bytes]]] = ()
    has_picture: bool = False

    def quoting(self, quoted: "Message") -> "Message":
        text = f"{self.text}\n{quoted.text}".strip()
        return Message(text, quoted.files, self.has_picture or quoted.has_picture)


class Responder:
    """Answers beside the connection's thread, which must acknowledge a message within seconds."""

    def __init__(self, platform: str, language: str) -> None:
        self._platform = platform
        self._language = language
        self._threads = ThreadPoolExecutor(4, "reply")

    def receive(
        self, id: str, asker: Asker, read: Callable[[], Message], send: Callable[[str], None]
    ) -> None:
        # Reading may fetch a quoted message, which a stranger must not bring about.
        reply = partial(self._reply, read) if asker.is_allowed else asker.refusal
        self._threads.submit(self._respond, id, reply, send)

    def _respond(self, id: str, reply: Callable[[], str], send: Callable[[str], None]) -> None:
        try:
            close_old_connections()
            follow_packs()
            # The shared counts outlive this process, so a restart does not answer twice either.
            if not take(f"{self._platform} {id}", 1, _REMEMBERED_SECONDS):
                with translation.override(self._language):
                    send(reply())
        except Exception as error:
            logger.error("A reply was not sent: %s", _describe(error))

    def _reply(self, read: Callable[[], Message]) -> str:
        try:
            message = read()
            translation.activate(asker_language(message.text) or self._language)
            return _answer(message)
        except LogRefusedError as refusal:
            return refusal_reply(str(refusal))
        except Exception as error:
            logger.error("A message was not answered: %s", _describe(error))
            return _("I could not answer that. Try again, or paste the log in the portal.")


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


def _answer(message: Message) -> str:
    uploads = [(name, io.BytesIO(download())) for name, download in message.files]
    found = look_up(message.text, uploads)
    if message.has_picture and found.kind == "words" and found.verdict == "none":
        return _("I cannot read pictures. Send the log as text or as a file.")
    return found.reply


def _describe(error: Exception) -> str:
    """Other errors may quote a log, or an address that holds a token."""
    return str(error) if isinstance(error, PlatformError) else type(error).__name__
