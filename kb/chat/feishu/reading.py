"""Feishu's messages as `Message`s."""

import logging
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from kb.chat.calls import describe
from kb.chat.messages import Attachment, Data, Message, card_text, decoded, unreadable

logger = logging.getLogger(__name__)

_MENTION = re.compile(r"@_(?:user_\d{1,4}|all)\b", re.ASCII)  # @_user_1
_FORWARD = "merge_forward"


@dataclass(frozen=True)
class Reader:
    # A message by its id. A forwarded bundle is followed by all that it holds, at any depth.
    fetch: Callable[[str], list[Data]]
    app_id: str

    def read(self, id: str, kind: str, content: str, parent_id: str = "") -> Message:
        own = self._fetched(id, "forward") if kind == _FORWARD else _parsed(kind, content, (id,))
        # A file cannot mention the bot, so in a group people reply to it and mention the bot there.
        return replace(own, quoted=self._fetched(parent_id, "quote") if parent_id else None)

    def _fetched(self, id: str, what: str) -> Message:
        try:
            items = self.fetch(id)
        except Exception as error:
            logger.warning("A message was not fetched: %s", describe(error))
            items = []
        top = next((each for each in items if not each.get("upper_message_id")), None)
        held = [each for each in items if each is not top]
        if top and top.get("msg_type") != _FORWARD:
            message = replace(_item(top, id), is_bots_own=self._is_own(top))
        else:
            wanted = (e for e in held if e.get("msg_type") != _FORWARD and not self._is_own(e))
            in_order = sorted(wanted, key=lambda each: int(each.get("create_time") or 0))
            message = Message.joined(_item(each, id) for each in in_order)
        if message.is_empty and not message.is_bots_own:
            message = unreadable(what)
        return replace(message, id=id)

    def _is_own(self, item: Data) -> bool:
        """Another app's message may well be a monitor's report of a failed job."""
        sender = item.get("sender") or {}
        return sender.get("sender_type") == "app" and sender.get("id", self.app_id) == self.app_id


def _item(item: Data, outer_id: str) -> Message:
    if item.get("deleted"):
        return Message()
    # A forwarded file is found under the bundle's id, or else under its own message's.
    ids = tuple(dict.fromkeys((outer_id, item.get("message_id") or outer_id)))
    return _parsed(item.get("msg_type", ""), (item.get("body") or {}).get("content"), ids)


def _parsed(kind: str, content: Any, ids: tuple[str, ...]) -> Message:
    if not isinstance(body := decoded(content), dict):
        return unreadable("kind", kind)
    if kind == "text":
        return Message(_MENTION.sub("", body.get("text", "")))
    if kind == "post":
        return Message.joined(_post(body, ids))
    if kind == "interactive" and (text := card_text(body, ("title", "text", "content"))):
        return Message(_MENTION.sub("", text))
    if kind in ("file", "folder", "image"):
        return _element({"tag": "img" if kind == "image" else kind} | body, ids)
    return unreadable("kind", kind)


def _post(body: Data, ids: tuple[str, ...]) -> Iterator[Message]:
    """It stands by itself, or under the name of each of its languages."""
    translations = (each for each in body.values() if isinstance(each, dict))
    post = body if "content" in body else next(translations, body)
    yield Message(post.get("title") or "")
    for row in post.get("content") or post.get("content_v2") or ():
        yield Message.joined((_element(each, ids) for each in row or ()), between="")
    for file in (*(body.get("files") or ()), *((post is not body and post.get("files")) or ())):
        yield _element(file | {"tag": "file"}, ids)


def _element(element: Data, ids: tuple[str, ...]) -> Message:
    tag, name = element.get("tag", ""), element.get("file_name") or ""
    if tag == "folder" or element.get("is_folder"):
        return unreadable("folder", name)
    if tag in ("file", "img"):
        if not (key := element.get("image_key" if tag == "img" else "file_key")):
            return unreadable("withheld", name or tag)
        return Message(attachments=[Attachment(name, key, tag == "img", ids)])
    if tag in ("at", "emotion", "hr"):
        return Message()
    if tag == "code_block":
        return Message(f"\n{element.get('text', '')}\n")
    return (
        Message(_MENTION.sub("", element["text"])) if "text" in element else unreadable("kind", tag)
    )
