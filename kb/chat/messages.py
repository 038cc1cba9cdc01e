"""A chat message in the one form that every platform's is turned into."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext_lazy as _

Data = dict[str, Any]

_WHY_UNREAD = {
    "kind": _("A message of the kind “%(name)s” cannot be read."),
    "folder": _("%(name)s is a folder. Pack it as .zip or .tar.gz."),
    "withheld": _("%(name)s was not passed on to me. Send it in a direct message."),
    "quote": _("The quoted message was not passed on to me."),
    "forward": _("The forwarded messages were not passed on to me, or only in part."),
}


@dataclass(frozen=True)
class Attachment:
    name: str  # empty where the platform tells it only with the download, or not at all
    key: str  # what the platform finds it by
    is_picture: bool = False
    more_keys: tuple[str, ...] = ()  # the messages that hold it, or what decrypts it


@dataclass(frozen=True)
class Unread:
    why: str
    name: str = ""

    @property
    def sentence(self) -> str:
        return _WHY_UNREAD[self.why] % {"name": self.name[:100] or "?"}


@dataclass(frozen=True)
class Message:
    text: str = ""
    attachments: Sequence[Attachment] = ()
    unread: Sequence[Unread] = ()
    quoted: "Message | None" = None
    id: str = ""
    is_bots_own: bool = False

    @classmethod
    def joined(cls, parts: Iterable["Message"], between: str = "\n") -> "Message":
        parts = list(parts)
        attachments = {each.key: each for part in parts for each in part.attachments}
        return cls(
            between.join(part.text for part in parts if part.text),
            list(attachments.values()),
            [each for part in parts for each in part.unread],
        )

    @property
    def is_empty(self) -> bool:
        return not (self.text.strip() or self.attachments or self.unread)


def unreadable(why: str, name: str = "") -> Message:
    return Message(unread=[Unread(why, name)])


def decoded(value: Any) -> Any:
    """The platforms send an object or a list now as it is, and now as a string of JSON."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        try:
            return json.loads(value)
        except (ValueError, RecursionError):
            pass
    return value


def card_text(card: Any, keys: Sequence[str]) -> str:
    """The strings under these keys, at any depth. Monitors post a job's last lines in cards."""
    if isinstance(card, list):
        return "\n".join(filter(None, (card_text(each, keys) for each in card)))
    if not isinstance(card, dict):
        return ""
    texts = (
        value if key in keys and isinstance(value, str) else card_text(value, keys)
        for key, value in card.items()
    )
    return "\n".join(filter(None, texts))
