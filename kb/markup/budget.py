"""Stops a rendering whose work or output would be far larger than its text.

A table fills each short row up to the header's width, a reference repeats its address at each
use, and a link that is never closed is looked for up to the paragraph's end.
"""

import re
from xml.etree.ElementTree import Element

from markdown import Markdown, inlinepatterns
from markdown.extensions.tables import TableProcessor
from markdown.preprocessors import Preprocessor

# Markdown's time is quadratic in brackets and backticks, and its recursion follows the nesting.
MAX_MARKS = 600
MAX_NESTING = 12

_STEPS = 200_000  # characters looked at or repeated: ten times the longest text
_STEPS_PER_CELL = 20
# > > - 1. text, thirteen levels deep
_TOO_DEEP = re.compile(
    rf"^(?>    |\t| {{0,3}}(?:>|[-+*][ \t]|\d{{1,9}}\.[ \t])){{{MAX_NESTING + 1}}}", re.MULTILINE
)


class TooCostlyError(Exception):
    pass


def exceeds_limits(prose: str) -> bool:
    return _has_too_many_marks(prose) or bool(_TOO_DEEP.search(prose))


def _has_too_many_marks(prose: str) -> bool:
    return max(map(prose.count, "[`*<")) > MAX_MARKS


def keep_within_budget(renderer: Markdown) -> None:
    """Add tables, and make the renderer raise `TooCostlyError`."""
    budget = _Budget(renderer)
    renderer.preprocessors.register(budget, "budget", 20)  # after fences are taken out
    renderer.ESCAPED_CHARS.append("|")
    tables = _Table(renderer.parser, {"use_align_attribute": False})
    renderer.parser.blockprocessors.register(tables, "table", 75)
    patterns = renderer.inlinePatterns
    patterns.register(_Reference(inlinepatterns.REFERENCE_RE, renderer), "reference", 170)
    patterns.register(_Link(inlinepatterns.LINK_RE, renderer), "link", 160)
    patterns.register(
        _ShortReference(inlinepatterns.REFERENCE_RE, renderer), "short_reference", 130
    )


class _Budget(Preprocessor):
    left = 0

    def run(self, lines: list[str]) -> list[str]:
        self.left = _STEPS
        # Saving checks this too, but only the renderer knows for sure what is a fence.
        if _has_too_many_marks("".join(lines)):
            raise TooCostlyError
        return lines


def _spend(renderer: Markdown, steps: int) -> None:
    budget = renderer.preprocessors["budget"]
    assert isinstance(budget, _Budget)
    budget.left -= steps
    if budget.left < 0:
        raise TooCostlyError


class _Table(TableProcessor):
    def run(self, parent: Element, blocks: list[str]) -> None:
        _spend(self.parser.md, _STEPS_PER_CELL * len(self.separator) * blocks[0].count("\n"))
        super().run(parent, blocks)


class _Link(inlinepatterns.LinkInlineProcessor):
    def getLink(self, data: str, index: int) -> tuple[str, str | None, int, bool]:
        href, title, end, is_link = super().getLink(data, index)
        if data.startswith("(", index):
            # After a stray quotation mark it reads to the end, and then falls back.
            has_stray_quote = "'" in href or '"' in href
            _spend(self.md, (len(data) if has_stray_quote or not is_link else end) - index)
        return href, title, end, is_link


class _Reference(inlinepatterns.ReferenceInlineProcessor):
    def makeTag(self, href: str, title: str, text: str) -> Element:
        _spend(self.md, len(href) + len(title or ""))
        return super().makeTag(href, title, text)


class _ShortReference(_Reference, inlinepatterns.ShortReferenceInlineProcessor):
    pass
