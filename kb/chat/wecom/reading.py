"""WeCom's messages as `Message`s."""

from dataclasses import replace

from kb.chat.messages import Attachment, Data, Message, unreadable


def read(body: Data) -> Message:
    own = _parsed(body)
    if not (quote := body.get("quote")):
        return own
    # A file cannot mention the bot, so in a group people quote it and mention the bot there.
    quoted = _parsed(quote)
    return replace(own, quoted=unreadable("quote") if quoted.is_empty else quoted)


def _parsed(node: Data) -> Message:
    kind = node.get("msgtype", "")
    content = node.get(kind) or {}
    if kind in ("text", "voice"):  # WeCom transcribes a voice message
        return Message(content.get("content", ""))
    if kind == "mixed":
        return Message.joined(map(_parsed, content.get("msg_item", ())))
    if kind not in ("file", "image"):
        return unreadable("kind", kind)
    if not content.get("url"):
        return unreadable("withheld", kind)
    keys = (content["aeskey"],) if content.get("aeskey") else ()
    return Message(attachments=[Attachment("", content["url"], kind == "image", keys)])
