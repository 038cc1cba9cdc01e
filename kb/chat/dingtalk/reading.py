"""DingTalk's messages as `Message`s. Its clients send one thing in several shapes."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from kb.chat.messages import Attachment, Data, Message, card_text, decoded, unreadable

_MAX_DEPTH = 5
_TEXT_KEYS = ("text", "content", "recognition")
_RECORD_KEYS = ("chatRecord", "records", "messages", "contents")


def read(data: Data) -> Message:
    own = _parsed(data, 0)
    # A file cannot mention the bot, so in a group people quote it and mention the bot there.
    if (replied := _replied(data)) is None:
        return own
    if replied.get("senderId") and replied["senderId"] == data.get("chatbotUserId"):
        return replace(own, quoted=Message(_parsed(replied, 1).text, is_bots_own=True))
    quoted = Message.joined(_with_its_quotes(replied, 1))
    quoted = unreadable("quote") if quoted.is_empty else quoted
    return replace(own, quoted=replace(quoted, id=replied.get("msgId", "")))


def _with_its_quotes(node: Data, depth: int) -> Iterator[Message]:
    yield _parsed(node, depth)
    if depth < _MAX_DEPTH and (replied := _replied(node)):
        yield from _with_its_quotes(replied, depth + 1)


def _replied(node: Data) -> Data | None:
    """Empty where there is a quote and DingTalk has left out what it holds."""
    for holder in _holders(node):
        if isinstance(replied := decoded(holder.get("repliedMsg")), dict):
            return replied
        if holder.get("quoteContent"):
            return {"text": holder["quoteContent"]}
    return {} if any(each.get("isReplyMsg") for each in _holders(node)) else None


def _holders(node: Data) -> list[Data]:
    """The objects in which a message's fields may stand."""
    inner = [node.get(key) for key in ("text", "richText", "file")]
    # A text that is itself JSON, as many logs are, must stay the text that it is.
    content = decoded(node.get("content"))
    fields = {*_TEXT_KEYS, *_RECORD_KEYS, "richText", "downloadCode", "fileName", "repliedMsg"}
    if isinstance(node.get("content"), str) and not (
        isinstance(content, dict) and (_kind(node) not in ("", "text") or fields & set(content))
    ):
        content = None
    if isinstance(content, dict):
        node = {key: value for key, value in node.items() if key != "content"}
    return [each for each in (content, *inner, node) if isinstance(each, dict)]


def _kind(node: Data) -> str:
    return str(node.get("msgtype") or node.get("msgType") or node.get("type") or "")


def _field(node: Data, *keys: str, of: type) -> Any:
    values = (holder.get(key) for holder in _holders(node) for key in keys)
    typed = (each if of is str else decoded(each) for each in values)
    return next((each for each in typed if isinstance(each, of) and each), None)


def _parsed(node: Data, depth: int) -> Message:
    kind = _kind(node)
    name = _field(node, "fileName", of=str) or ""
    if depth > _MAX_DEPTH or kind in ("video", "unknownMsgType"):
        return unreadable("kind", kind)
    if kind == "skill":
        return Message()
    if kind == "chatRecord":
        return _record(node, depth)
    if pieces := _field(node, "richText", "richTextList", of=list):
        parts = [_parsed(each, depth + 1) for each in pieces if isinstance(each, dict)]
        # Some clients make a piece of each line; others mark the breaks, and split within lines.
        return Message.joined(parts, "" if any(each.text == "\n" for each in parts) else "\n")
    code = _field(node, "downloadCode", "pictureDownloadCode", of=str)
    if code and kind != "audio":
        is_picture = kind in ("picture", "image") or not (kind or name)
        return Message(attachments=[Attachment(name, code, is_picture)])
    if kind in ("file", "picture") or name or node.get("pictureUrl"):
        return unreadable("withheld", name or kind or "picture")
    if text := _field(node, *_TEXT_KEYS, of=str) or card_text(
        _field(node, "cardContent", of=list), ("value",)
    ):
        return Message(text)
    return Message() if kind in ("", "text", "reply", "richText") else unreadable("kind", kind)


def _record(node: Data, depth: int) -> Message:
    entries = [e for e in _field(node, *_RECORD_KEYS, of=list) or () if isinstance(e, dict)]
    if entries:
        return Message.joined(_parsed(each, depth + 1) for each in entries)
    # A quoted record has only the first words of its first messages.
    summary = decoded(_field(node, "summary", of=str)) or _field(node, "summary", of=list) or ""
    text = "\n".join(map(str, summary)) if isinstance(summary, list) else str(summary)
    return Message.joined([Message(text), unreadable("forward")])
