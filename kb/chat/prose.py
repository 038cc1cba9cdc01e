"""A case's Markdown in a chat's dialect, as pieces between which a reply may be cut."""

import re
import textwrap
from collections.abc import Callable, Iterator

from kb.chat.dialects import Text
from kb.presentation.plain_text import printable

_FENCE = re.compile(r"\s{0,40}(`{3,20}|~{3,20})[^`]{0,100}")  # ```bash
_HEADING = re.compile(r"#{1,6} +(.{1,500})")  # ## On A2
_INLINE = re.compile(
    r"(?P<ticks>`{1,4})(?P<code>.{1,2000}?)(?P=ticks)(?!`)"  # `npu-smi info`
    r"|\[\[(?P<slug>[-\w]{1,120})\]\]"  # [[libatb-missing]]
    r"|!?\[(?P<label>[^\[\]]{1,300})\]\((?P<target>[^\s()<>|]{1,2000})[^()]{0,300}\)"  # [a](b)
    r"|<?(?P<url>https?://[!-;=?-_a-{}~]{0,2000}[\w/=-])(?:(?<!\s)>)?"  # https://example.org/a
    r"|\*\*(?P<bold>[^*]{1,500})\*\*"  # **first**
    r"|\\(?P<escaped>[^\w\s]|_)",  # \*
    re.ASCII,
)
# A word with the space before it, or any one other character: Chinese breaks anywhere.
WORD = re.compile(r"\s*(?:[!-~]+|.)")

CaseLink = Callable[[str], str]  # from a slug to its written link


def prose_pieces(markdown: str, dialect: Text, case_link: CaseLink) -> Iterator[str]:
    """A command is one piece, since half of one may do harm."""
    lines = iter(printable(markdown).split("\n"))
    gap = ""
    for line in lines:
        if not line.strip():
            gap = gap and dialect.separator
            continue
        if fence := _FENCE.fullmatch(line):
            yield gap + dialect.block(textwrap.dedent("\n".join(_until(fence[1], lines))))
        else:
            if heading := _HEADING.fullmatch(line):
                line = f"**{heading[1]}**"
            for piece in inline_pieces(line, dialect, case_link):
                yield gap + piece
                gap = ""
        gap = "\n"


def inline_pieces(line: str, dialect: Text, case_link: CaseLink) -> Iterator[str]:
    position = 0
    for found in _INLINE.finditer(line):
        yield from map(dialect.prose, WORD.findall(line, position, found.start()))
        yield _written(found, dialect, case_link)
        position = found.end()
    yield from map(dialect.prose, WORD.findall(line, position))


def _written(found: re.Match[str], dialect: Text, case_link: CaseLink) -> str:
    if found["code"]:
        return dialect.code(found["code"].strip())
    if found["slug"]:
        return case_link(found["slug"])
    if found["label"]:
        label, target = found["label"].replace("`", ""), found["target"]
        is_web = target.startswith(("http://", "https://"))
        return dialect.link(label, target) if is_web else dialect.words(label)
    if found["url"]:
        return dialect.address(found["url"])
    if found["bold"]:
        return dialect.bold("".join(inline_pieces(found["bold"], dialect, case_link)))
    return dialect.words(found["escaped"])


def _until(fence: str, lines: Iterator[str]) -> Iterator[str]:
    for line in lines:
        if line.strip().startswith(fence) and not line.strip().strip(fence[0]):
            return
        yield line
