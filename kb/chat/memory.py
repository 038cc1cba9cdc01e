"""Which earlier answer a message goes on from. It lives and dies with the bot's process."""

import re
import threading
import time
from collections import deque
from dataclasses import dataclass, replace

from kb.chat.conversation import KEPT_SECONDS, Conversation

MAX_ANSWERS = 500

# A quote of a reply may be cut short, and may have lost its marks and addresses.
_NOT_IN_GIST = re.compile(r"https?://[!-~]+|[\W_]")
_MIN_GIST = 8
_MAX_GIST = 400


@dataclass(frozen=True)
class Place:
    chat: str
    person: str
    thread: str = ""  # where the platform has threads: the first message's id
    is_topic: bool = False  # the thread is shown apart from the chat


@dataclass(frozen=True, eq=False)
class _Answer:
    place: Place
    read_ids: frozenset[str]
    gist: str
    conversation: Conversation
    given_at: float


class Memory:
    def __init__(self) -> None:
        self._answers: deque[_Answer] = deque(maxlen=MAX_ANSWERS)
        self._lock = threading.Lock()

    def keep(self, place: Place, ids: set[str], reply: str, conversation: Conversation) -> None:
        answer = _Answer(place, frozenset(ids - {""}), _gist(reply), conversation, time.monotonic())
        with self._lock:
            self._answers.append(answer)

    def forget_old(self) -> None:
        with self._lock:
            while self._answers and time.monotonic() - self._answers[0].given_at > KEPT_SECONDS:
                self._answers.popleft()

    def has_read(self, place: Place, id: str) -> bool:
        return any(id in each.read_ids for each in self._in_chat(place))

    def has_said(self, place: Place, text: str) -> bool:
        return bool(self._saying(self._in_chat(place), text))

    def find(self, place: Place, *, reply: str = "", message_id: str = "") -> Conversation:
        """Another's conversation is found only through its thread, or by quoting from it.

        `reply` is the bot's own that is quoted, and `message_id` that of a quoted question.
        """
        answers = self._in_chat(place)
        own = [each for each in answers if each.place.person == place.person]
        thread = [each for each in answers if place.thread and each.place.thread == place.thread]
        if quoted := self._saying(thread or answers, reply):
            found = [each for each in quoted if each in own] or quoted
        elif thread or place.is_topic or len(_gist(reply)) >= _MIN_GIST:
            found = thread
        elif message_id:
            found = [each for each in answers if message_id in each.read_ids]
        else:
            found = own
        if not found:
            return Conversation()
        if found[-1].place.person == place.person:
            return found[-1].conversation
        # Their machine is not the other's, and their vote must not carry the other's versions.
        theirs = next((each.conversation for each in thread[::-1] if each in own), Conversation())
        return replace(
            found[-1].conversation,
            versions=theirs.versions,
            stated=theirs.stated,
            pending_outcome="",
        )

    def _in_chat(self, place: Place) -> list[_Answer]:
        self.forget_old()
        with self._lock:
            return [each for each in self._answers if each.place.chat == place.chat]

    def _saying(self, answers: list[_Answer], text: str) -> list[_Answer]:
        gist = _gist(text)
        return [each for each in answers if len(gist) >= _MIN_GIST and each.gist.startswith(gist)]


def _gist(text: str) -> str:
    return _NOT_IN_GIST.sub("", text[: 20 * _MAX_GIST])[:_MAX_GIST]
