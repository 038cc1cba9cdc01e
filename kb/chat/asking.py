"""What a person meant, out of what they typed in a chat."""

import re

_MENTION = (
    r"<[@!][^<>\n]{1,100}>"  # <@U024BE7LH>, <!here>
    r"|<at\b[^<>\n]{0,200}>(?:[^<>\n]{0,100}</at>)?"  # <at user_id="ou_1">Faultbook</at>
    r"|(?<![A-Za-z0-9_.])[@＠][\w.-]{1,64}(?:\([^()\n]{1,64}\))?"  # @faultbook, @助手(助手)
)
_OPENING = re.compile(rf"(?:\s{{0,20}}(?:{_MENTION}|/faultbook\b)[:：,，]?){{1,10}}")
_CLOSING = re.compile(rf"(?:(?:{_MENTION})\s{{0,20}}){{1,10}}\Z")
_FENCE = re.compile(r"`{3,20}(?:[\w+-]{1,20}(?=\r?\n))?")  # ```text
_CHINESE = re.compile("[\u4e00-\u9fff]")
_ENGLISH = re.compile(
    r"(?i)\b(?:how|why|what|help me|any idea|anyone|I(?:['’]m| am| get| got| have| see)"
    r"|fixed it|that worked|didn['’]t (?:work|help|fix)|not my problem)\b"
)
_GLANCE = 300


def unwrapped(text: str) -> str:
    """Without the mentions around it, its code fences, or the backticks around a short text."""
    text = _FENCE.sub("", _without_mentions(text)).strip()
    return text if "\n" in text else text.strip("`").strip()


def asker_language(text: str) -> str | None:
    """By the person's own words, which stand before or after a log; None if they do not tell."""
    text = _without_mentions(text).strip()
    if "```" in text:
        own = f"{text.partition('```')[0][:_GLANCE]}\n{text.rpartition('```')[2][-_GLANCE:]}"
    else:
        own = text[:_GLANCE].partition("\n")[0] + "\n" + text[-_GLANCE:].rpartition("\n")[2]
    # Chinese in a path says nothing of the asker: /data/模型/
    if any(_CHINESE.search(word) for word in own.split() if word.count("/") < 2):
        return "zh-hans"
    return "en" if _ENGLISH.search(own) else None


def _without_mentions(text: str) -> str:
    if opening := _OPENING.match(text):
        text = text[opening.end() :]
    text = text.rstrip()
    if closing := _CLOSING.search(text, max(0, len(text) - _GLANCE)):
        text = text[: closing.start()]
    return text
