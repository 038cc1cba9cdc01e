"""Secrets whose own names tell nothing, in a table that is named for them: `tokens = {"a": …}`."""

import re
from collections.abc import Iterator

from kb.logs.secret_names import holds_secrets, is_other_member

_QUOTE = r"""\\{0,7}["']"""
_TABLE = re.compile(
    rf"(?<![\w-])(?P<name>[\w-]{{2,120}}+)(?:{_QUOTE})?\]?(?:: ?[\w\[\], ]{{3,30}}(?= =))?"
    r" {0,9}(?:(?:=>|[=:]) {0,9}(?:(?P<map>\{|dict\()|(?P<list>\[))|(?P<block>:) {0,9}(?=\r?\n)"
    rf"|\[{_QUOTE}(?P<member>[\w.-]{{1,80}}){_QUOTE}\] ?= ?{_QUOTE}(?P<value>[^\"'\\\n]{{1,400}}))",
    re.ASCII,
)
_MEMBER = re.compile(
    rf"(?<![\w.-])(?P<member>[\w.-]{{1,80}}+)(?:{_QUOTE})? ?(?:=>|[:=]) {{0,9}}b?"
    r"""(?:(?P<quote>\\{0,7}["'])(?P<quoted>[^\n]{0,2000}?)(?P=quote)"""
    r"""|(?P<bare>[^\s"'{\[\\,})][^\s,})]{0,2000}))"""
)
_ITEM = re.compile(r"""["']((?=[\w-]*\d)(?=[\w-]*[A-Za-z])[\w-]{8,400})\\{0,7}["']""", re.ASCII)
_OPENING = re.compile(r"""(?<![\w-])([\w-]++)["']? ?[:=] ?(?:[{\[]|dict\(|[|>]-?)?$""", re.ASCII)
_NO_SECRET = re.compile(r"(?i)none|null|true|false|[\d.]{0,6}|<.*>|\[[A-Z]+\]|\W*|\w+\(.*")
_REACH = 4000

Span = tuple[int, int]


def collected_secrets(text: str) -> Iterator[Span]:
    position = 0
    while table := _TABLE.search(text, position):
        position = start = table.end()
        if not holds_secrets(table["name"]):
            position = table.end("name")
        elif table["value"]:
            if not is_other_member(table["member"]):
                yield table.span("value")
        elif table["block"]:
            position = _end_of_block(text, table.start(), start)
            yield from _values(text, start, position)
        else:
            position = _end_of_brackets(text, start)
            if table["list"]:
                yield from (item.span(1) for item in _ITEM.finditer(text, start, position))
            yield from _values(text, start, position)


def opens_secrets(line: str) -> bool:
    """Whether the lines below this one may be the values of a secret's name."""
    end = line[-160:].rstrip()
    found = _OPENING.search(end) if end.endswith(tuple("{[(:|>-")) else None
    return bool(found and holds_secrets(found[1]))


def _values(text: str, start: int, end: int) -> Iterator[Span]:
    for found in _MEMBER.finditer(text, start, end):
        value = "bare" if found["bare"] else "quoted"
        if not (is_other_member(found["member"]) or _NO_SECRET.fullmatch(found[value])):
            yield found.span(value)


def _end_of_brackets(text: str, start: int) -> int:
    """Where they never close, the text was cut off: the line counts, and those indented below."""
    depth = 1
    reach = text[start : start + _REACH]
    for found in re.finditer(r"""[\[\]{}()]|"[^"\n]*"|'[^'\n]*'""", reach):
        depth += (found[0] in "[{(") - (found[0] in "]})")
        if not depth:
            return start + found.start()
    return start + len(re.split(r"\n(?![ \t\"'])", reach)[0])


def _end_of_block(text: str, name_start: int, start: int) -> int:
    """Of the lines of YAML that are indented further than the name's."""
    indent = text[max(0, name_start - 80) : name_start].rpartition("\n")[2]
    if indent.strip(" -"):
        return start
    inside = re.compile(rf"(?:\r?\n {{{len(indent) + 1}}}[^\r\n]*)*+")
    block = inside.match(text, start, start + _REACH)
    return block.end() if block else start
