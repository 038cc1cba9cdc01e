"""How each kind of chat writes bold, links and code, and how text is kept from acting there."""

import re

from kb.presentation.plain_text import printable

_ANGLED = re.compile(r"<([^<>\n]{0,300})>")  # <class 'int'>, <!channel>
_OPEN_ANGLE = re.compile(r"<(?=[A-Za-z!@#/])")  # <at user_id=
_CALL = re.compile(r"<(?=[!@#]|/?at\b)", re.IGNORECASE)  # <!here>, <@U1>, <#C1>, <at id=all>
_BROADCAST = re.compile(r"(?i)@(?=(?:_?all|here|channel|everyone)(?![a-z0-9])|所有人|全体)")
_NAME_CALL = re.compile(r"(?<![A-Za-z0-9])@|@(?![A-Za-z0-9])")  # @name, but not a@example.org
# An underscore inside a word, as in torch_npu, is no emphasis.
_MARKDOWN_MARK = re.compile(r"[\\`*\[\]<>~$&]|(?<![^\W_])_|_(?![^\W_])")


def defused(text: str) -> str:
    """A stranger's text on one line, with look-alikes for all that can mention or mark up."""
    text = _ANGLED.sub(r"‹\1›", " ".join(printable(text).split()))
    return _OPEN_ANGLE.sub("‹", text).replace("@", "＠").replace("`", "'").replace("](", "] (")


def _quiet_code(code: str) -> str:
    """A curator's command stays fit to copy, unless it would call a whole channel."""
    return _BROADCAST.sub("＠", _CALL.sub("‹", code))


def _quiet(words: str) -> str:
    return _NAME_CALL.sub("＠", _quiet_code(words))


class Text:
    """Plain text. Feishu reads <at> tags in it, and several platforms read @all."""

    def words(self, text: str) -> str:
        return _quiet(text)

    def prose(self, markdown: str) -> str:
        """A run of a curator's Markdown that holds no code, link or bold."""
        return self.words(markdown)

    def bold(self, written: str) -> str:
        return written

    def code(self, text: str) -> str:
        return _quiet_code(text)

    def block(self, text: str) -> str:
        return "\n".join(f"    {line}" for line in _quiet_code(text).split("\n"))

    def address(self, url: str) -> str:
        return _quiet_code(url)

    def link(self, label: str, url: str) -> str:
        return f"{self.words(label)} {self.address(url)} "

    separator = "\n"


class Markdown(Text):
    """CommonMark, as in Mattermost, Discourse and GitHub."""

    def words(self, text: str) -> str:
        return _MARKDOWN_MARK.sub(r"\\\g<0>", _quiet(text))

    def prose(self, markdown: str) -> str:
        return re.sub(r"[<`\[]|~(?=~)", r"\\\g<0>", _quiet(markdown))

    def bold(self, written: str) -> str:
        return f"**{written}**"

    def code(self, text: str) -> str:
        return f"`` {_quiet_code(text)} ``" if "`" in text else f"`{_quiet_code(text)}`"

    def block(self, text: str) -> str:
        return "```\n" + _quiet_code(text).replace("```", "'''") + "\n```"

    def link(self, label: str, url: str) -> str:
        return f"[{self.words(label)}]({self.address(url)})"

    separator = "\n\n"


class Slack(Markdown):
    """Slack's mrkdwn, whose only escapes are three entities."""

    def words(self, text: str) -> str:
        return _entities(_quiet(text)).replace("`", "'").replace("*", "∗")

    def prose(self, markdown: str) -> str:
        return _entities(_quiet(markdown)).replace("`", "'")

    def bold(self, written: str) -> str:
        return f"*{written}*"

    def code(self, text: str) -> str:
        return "`" + _entities(_quiet_code(text)).replace("`", "'") + "`"

    def block(self, text: str) -> str:
        return _entities(super().block(text))

    def address(self, url: str) -> str:
        return f"<{_entities(_quiet_code(url))}>"

    def link(self, label: str, url: str) -> str:
        return f"{self.address(url)[:-1]}|{self.words(label)}>"

    separator = "\n"


def _entities(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


DIALECTS = {"text": Text(), "markdown": Markdown(), "slack": Slack()}
