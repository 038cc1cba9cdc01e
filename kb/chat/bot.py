"""What the bots that hold a connection open have in common."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from django.db import close_old_connections
from django.utils import translation
from django.utils.translation import gettext as _

from kb.access.counters import take
from kb.addresses import absolute_url
from kb.chat.admission import Asker
from kb.chat.attachments import Download, fetch_all
from kb.chat.calls import describe
from kb.chat.conversation import Conversation
from kb.chat.lookup import Lookup, look_up, refusal_reply, reply_language
from kb.chat.memory import Memory, Place
from kb.chat.messages import Message
from kb.intake import LogRefusedError
from kb.models.active_packs import follow_packs

logger = logging.getLogger(__name__)

_REMEMBERED_SECONDS = 2 * 86400  # Feishu redelivers for hours
_SWEEP_SECONDS = 60


@dataclass(frozen=True)
class Delivery:
    """A message as it arrives. Nothing is read or fetched for it until its asker is let in."""

    id: str
    asker: Asker
    read: Callable[[], Message]
    download: Download
    send: Callable[[str], str | None]  # it gives the reply's id, if it learns it
    format: str = "text"
    thread: str = ""
    is_topic: bool = False

    @property
    def place(self) -> Place:
        return Place(self.asker.chat, self.asker.person, self.thread, self.is_topic)


class Responder:
    """Answers beside the connection's thread, which must acknowledge a message within seconds."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._memory = Memory()
        self._threads = ThreadPoolExecutor(4, "reply")
        self._waiting: dict[Asker, deque[Delivery]] = {}
        self._lock = threading.Lock()
        threading.Thread(target=self._sweep, daemon=True).start()

    def receive(self, delivery: Delivery) -> None:
        """A person's messages are answered in order, as each may go on from the one before."""
        with self._lock:
            if delivery.asker not in self._waiting:
                self._threads.submit(self._respond_to_all, delivery.asker)
            self._waiting.setdefault(delivery.asker, deque()).append(delivery)

    def respond(self, delivery: Delivery) -> None:
        asker = delivery.asker
        follow_packs()
        # The shared counts outlive this process, so a restart does not answer twice either.
        if not take(f"{asker.platform} {delivery.id}", 1, _REMEMBERED_SECONDS):
            with translation.override(self._language):
                if asker.is_allowed:
                    self._reply(delivery)
                else:
                    delivery.send(asker.refusal(delivery.format))

    def _respond_to_all(self, asker: Asker) -> None:
        while delivery := self._next_of(asker):
            try:
                close_old_connections()
                self.respond(delivery)
            except Exception as error:
                logger.error("A reply was not sent: %s", describe(error))

    def _next_of(self, asker: Asker) -> Delivery | None:
        with self._lock:
            if self._waiting[asker]:
                return self._waiting[asker].popleft()
            del self._waiting[asker]
            return None

    def _reply(self, delivery: Delivery) -> None:
        try:
            found, read_ids = self._answer(delivery)
        except LogRefusedError as refusal:
            delivery.send(refusal_reply(str(refusal), delivery.format))
        except Exception as error:
            logger.error("A message was not answered: %s", describe(error))
            delivery.send(_("I could not answer that. Try again, or paste the log in the portal."))
        else:
            ids = read_ids | {delivery.send(found.reply) or ""}
            self._memory.keep(
                delivery.place, ids, found.reply, found.conversation or Conversation()
            )

    def _answer(self, delivery: Delivery) -> tuple[Lookup, set[str]]:
        """With the ids of the messages that need not be read again when someone quotes them."""
        message, place = delivery.read(), delivery.place
        conversation, quoted = self._context(message, place)
        translation.activate(reply_language(message.text, conversation) or self._language)
        whole = Message.joined([message, quoted])
        fetched = fetch_all(whole.attachments, delivery.download, whole.text)
        found = look_up(
            message.text,
            fetched.uploads,
            quoted=quoted.text,
            lost=[*(each.sentence for each in whole.unread), *fetched.lost],
            conversation=conversation,
            voter=delivery.asker.voter,
            format=delivery.format,
        )
        return found, set() if whole.unread or fetched.lost else {delivery.id, quoted.id}

    def _context(self, message: Message, place: Place) -> tuple[Conversation, Message]:
        """The conversation that the message goes on from, and what it quotes that is new."""
        quoted, memory = message.quoted or Message(), self._memory
        # WeCom does not say who wrote a quote, but a reply can be told by its words or its link.
        has_link = not quoted.id and absolute_url("/cases/") in quoted.text
        if quoted.is_bots_own or has_link or memory.has_said(place, quoted.text):
            return memory.find(place, reply=quoted.text), Message()
        if memory.has_read(place, quoted.id) and not message.is_empty:
            return memory.find(place, message_id=quoted.id), Message()
        return memory.find(place), quoted

    def _sweep(self) -> None:
        while True:
            time.sleep(_SWEEP_SECONDS)
            self._memory.forget_old()
