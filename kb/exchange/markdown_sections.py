"""Which part of a runbook is the title, the symptom, the cause and the resolution."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

from markdown_it import MarkdownIt

from kb.exchange.columns import column_named
from kb.exchange.problems import FieldPath
from kb.models.case import PROSE_FIELDS

_PARSER = MarkdownIt("commonmark").disable(["inline", "text_join"])
_LABEL_LEVEL = 7  # a bold line that serves as a heading is below all real ones

# Besides the names that a sheet's column may have.
_HEADINGS = {
    "symptom": "problem, issue, description, problem description, what you see, what happens, "
    "问题, 描述, 故障描述, 现象说明, 异常现象, 表现",
    "cause": "causes, root causes, possible cause, possible causes, likely cause, reason, why, "
    "why it happens, root cause analysis, 可能原因, 可能的原因, 根因分析, 问题根因, 问题分析",
    "resolution": "solutions, fixes, how to fix, how to fix it, what to do, remedy, remediation, "
    "resolution steps, steps to fix, steps to resolve, how to resolve, how to solve, the fix, "
    "suggested fix, recommended action, recovery, recovery steps, corrective action, "
    "如何解决, 怎么解决, 解决措施, 修复步骤, 修复建议, 恢复步骤, 恢复方法, "
    "解决, 处理, 修复, 方案, 处理步骤, 处理办法, 处理方案, 处理措施, 处理建议, "
    "解决步骤, 修复方法, 修复方案",
}
# These say more than the field's name does, so the heading stays in the text.
_TELLING_HEADINGS = {
    "symptom": "error, errors, error message, log, logs, 报错, 报错信息, 错误信息, 日志, 错误日志",
    "cause": "analysis, diagnosis, 分析, 定位过程",
    "resolution": "workaround, workarounds, mitigation, 规避方法, 规避方案, 规避措施, 临时方案",
}
_PLAIN, _TELLING = (
    {name: part for part, names in table.items() for name in names.split(", ")}
    for table in (_HEADINGS, _TELLING_HEADINGS)
)
# "2.1 ", "（一）"
_NUMBERING = re.compile(r"^\W*(?:(?:\d\d?\.?(?!\d)){1,4}|[一二三四五六七八九十]+(?=\W))?\W*")
# "##现象", and a no-break or full-width space after the marks
_LOOSE_HEADING = re.compile(r"^(#{1,6}(?=[\xa0\u3000])|#{2,6}(?=\w)|\A\s*#(?=\w))", re.MULTILINE)
# "Solution 2: restart", "方案一"
_CHOICE = re.compile(r"([a-z ]+?|[\u4e00-\u9fff]+?) ?(?:#?\d|[一二三四五])(?:$|[:.)] ?\D| [-(])")
_ANCHOR = re.compile(r"\{#[^{}]*\}|</?a\b[^<>]*>")  # {#cause}, <a name="x"></a>
_SCRIPTS = re.compile(r"[a-z][a-z ]*[a-z]|[\u4e00-\u9fff]+")  # "Cause / 原因" has two
# "**Cause**", "**Cause:** the disk", "【原因】", "原因：磁盘"
_LABEL = re.compile(
    r"\*\*([^*]{1,40})\*\*(?:[:：]|(?<=[:：]\*\*)|\s*$)|【([^】]{1,40})】[:：]?|([\w ]{1,30})[:：]"
)


@dataclass(frozen=True)
class _Heading:
    level: int
    text: str
    start: int
    end: int
    rest: str = ""  # what follows a label on its line


@dataclass
class Runbook:
    line: int
    title: str = ""
    prose: dict[FieldPath, str] = field(default_factory=dict)
    has_sections: bool = False
    own_symptom: str = ""  # without the other sections, which may quote quite other errors


def read_runbooks(text: str, *, title: str) -> list[Runbook]:
    """One, unless several headings each have a symptom or a resolution of their own below them."""
    lines = text.split("\n")
    headings = list(_headings(text, lines))
    if title or not (titles := _case_titles(headings)):
        return [_runbook(lines, range(len(lines)), headings, _title(headings, title))]
    starts = [0, *(each.start for each in titles[1:]), len(lines)]
    firsts = [bisect_left(headings, start, key=lambda each: each.start) for start in starts]
    return [
        _runbook(lines, range(*span), headings[slice(*own)], heading)
        for span, own, heading in zip(pairwise(starts), pairwise(firsts), titles, strict=True)
    ]


def _headings(text: str, lines: Sequence[str]) -> Iterator[_Heading]:
    """Those in code, quotations and lists are text."""
    found, labels = [], []
    for token, inline in pairwise(_PARSER.parse(_LOOSE_HEADING.sub(r"\1 ", text))):
        if token.level or not token.map:
            continue
        if token.type == "heading_open":
            start, end = token.map
            found.append(_Heading(int(token.tag[1]), inline.content, start, end))
        elif token.type == "paragraph_open":
            for number in range(*token.map):
                if (label := _LABEL.match(lines[number])) and _meaning(name := label[0])[0]:
                    rest = lines[number][label.end() :].lstrip()
                    labels.append(_Heading(_LABEL_LEVEL, name, number, number + 1, rest))
    if not any(_meaning(each.text)[0] for each in found):
        # "Error: …" starts many a log's line.
        found += [each for each in labels if not (each.rest and _meaning(each.text)[1])]
    yield from sorted(found, key=lambda each: each.start)


@lru_cache(1024)
def _meaning(heading: str) -> tuple[FieldPath | None, bool]:
    """The field that a heading names, and whether it tells more than that."""
    text = unicodedata.normalize("NFKC", _ANCHOR.sub("", heading[:200])).casefold()
    text = _NUMBERING.sub("", text, count=1).strip("*_:?】 ")
    if (choice := _CHOICE.match(text)) and _part_named(choice[1]) in ("cause", "resolution"):
        return (_part_named(choice[1]) or "",), True
    if column := column_named(text):
        if column.path[-1] in PROSE_FIELDS:
            return column.path, False
    elif re.search(r"\d", text):
        return None, False
    names = _SCRIPTS.findall(text)
    parts = {_part_named(name) for name in names}
    if len(parts) == 1 and (part := parts.pop()):
        return (part,), any(name in _TELLING for name in names)
    return None, False


def _part_named(name: str) -> str | None:
    column = column_named(name)
    if column and column.path[0] in PROSE_FIELDS:
        return column.path[0]
    return _PLAIN.get(name) or _TELLING.get(name)


def _case_titles(headings: Sequence[_Heading]) -> list[_Heading]:
    for level in range(1, _LABEL_LEVEL):
        below: dict[_Heading, set[FieldPath | None]] = {}
        parent = None
        for heading in headings:
            path = _meaning(heading.text)[0]
            if heading.level <= level:
                parent = heading if heading.level == level and not path else None
            elif parent and path:
                below.setdefault(parent, set()).add(path)
        if len(titles := [each for each, paths in below.items() if len(paths) > 1]) > 1:
            is_nested = any(_meaning(each.text)[0] for each in headings if each.level <= level)
            return [] if is_nested else titles
    return []


def _title(headings: Sequence[_Heading], given: str) -> _Heading | None:
    """A heading that differs from the front matter's title is text."""
    if not headings or _meaning((first := headings[0]).text)[0]:
        return None
    if given:
        return first if given in (first.text, _plain(first.text)) else None
    is_above = all(first.level < each.level for each in headings[1:] if _meaning(each.text)[0])
    is_alone = all(first.level < each.level for each in headings[1:])
    has_sections = any(_meaning(each.text)[0] for each in headings)
    return first if first.level == 1 or is_alone or (is_above and has_sections) else None


def _plain(title: str) -> str:
    title = _ANCHOR.sub("", title[:2000]).strip()
    return re.sub(r"^\*\*([^*]+)\*\*$", r"\1", re.sub(r"`([^`]+)`", r"\1", title))


def _runbook(
    lines: Sequence[str], span: range, headings: Sequence[_Heading], title: _Heading | None
) -> Runbook:
    """Any other section stays, with its heading, in the field before it."""
    named = [(each, *_meaning(each.text)) for each in headings]
    levels: dict[FieldPath | None, int] = {}
    for heading, path, _is_telling in named:
        levels[path] = min(levels.get(path, _LABEL_LEVEL), heading.level)
    # "### Cause" under "## Resolution" is a part of it, where the cause has its own section.
    openings = {
        heading.start: (heading, path, is_telling)
        for heading, path, is_telling in named
        if path and heading.level == levels[path]
    }
    parts: dict[FieldPath, list[str]] = {}
    opened: set[FieldPath] = set()
    current: FieldPath = ("symptom",)
    skipped = set(range(title.start, title.end)) if title else set()
    others = {each.start for each, path, _is_telling in named if not path and each != title}
    own_symptom, is_own = [], True
    for number in span:
        is_own = number in openings or (is_own and number not in others)
        if number in openings:
            heading, current, is_telling = openings[number]
            kept = parts.setdefault(current, [])
            if kept and kept[-1].strip():
                kept.append("")
            if not is_telling and current not in opened:
                skipped.update(range(heading.start, heading.end))
                kept += [heading.rest] if heading.rest else []
            opened.add(current)
        line = lines[number]
        # The gap below a heading goes with it.
        if not line.strip() and number - 1 in skipped and not any(parts.get(current, [])[-1:]):
            skipped.add(number)
        if number not in skipped and (line.strip() or current in parts):
            parts.setdefault(current, []).append(line)
            own_symptom += [line] if is_own and current == ("symptom",) else []
    prose = {path: "\n".join(kept).strip() for path, kept in parts.items()}
    name = _plain(title.text) if title else ""
    return Runbook(span.start + 1, name, prose, bool(openings), "\n".join(own_symptom))


def code_in(text: str) -> list[str]:
    """The blocks of code or, where there is none, the quotations of several words within lines."""
    blocks = [each.content for each in _PARSER.parse(text) if each.type in ("fence", "code_block")]
    spans = (each for each in re.findall(r"`([^`\n]{1,2000})`", text) if each.count(" ") > 2)
    return [each.strip() for each in blocks or spans]
