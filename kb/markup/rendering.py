"""Renders Markdown on saving, within limits."""

import re
import threading
from xml.etree.ElementTree import Element

import markdown
import nh3
from markdown.inlinepatterns import InlineProcessor

from kb.markup.budget import TooCostlyError, exceeds_limits, keep_within_budget
from kb.markup.highlighting import highlighted
from kb.markup.lists import GitHubLists

# Raise it when the output changes: stored HTML is then rendered again at start-up.
MARKUP_VERSION = 2

_CASE_LINK = r"\[\[([-\w]{1,120})\]\]"  # [[libatb-missing]]
_FENCED = re.compile(r"^ *(`{3,}+|~{3,}+).*?^ *\1", re.MULTILINE | re.DOTALL)  # ```bash … ```
_INLINE_CODE = re.compile(r"`[^`\n]{1,2000}`")
_ATTRIBUTES = {
    "a": {"href", "title", "data-case"},
    "div": {"class"},
    "span": {"class"},
    "ol": {"start"},
}
_CLEANER = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS - {"img"}, attributes=_ATTRIBUTES, url_schemes={"http", "https", "mailto"}
)
_thread = threading.local()


def render_markdown(text: str) -> str:
    """`[[slug]]` becomes `<a data-case="slug">slug</a>`, for the page to resolve when shown."""
    if not text:
        return ""
    if not hasattr(_thread, "renderer"):
        _thread.renderer = _renderer()
    try:
        html = _thread.renderer.reset().convert(text)
    except (TooCostlyError, RecursionError):
        del _thread.renderer  # it stopped in mid-parse
        html = highlighted(text, "text")  # as it was typed, so nothing is lost
    return _CLEANER.clean(html)


def linked_slugs(text: str) -> list[str]:
    """A `[[word]]` inside code is no link."""
    return re.findall(_CASE_LINK, _INLINE_CODE.sub("", _FENCED.sub("", text)), re.ASCII)


def is_too_intricate(text: str) -> bool:
    """Whether rendering would take too long; fenced code is cheap and does not count."""
    return exceeds_limits(_FENCED.sub("", text))


class _CaseLink(InlineProcessor):
    def handleMatch(  # type: ignore[override]
        self, m: re.Match[str], data: str
    ) -> tuple[Element, int, int]:
        link = Element("a", {"data-case": m[1]})
        link.text = m[1]
        return link, m.start(), m.end()


def _renderer() -> markdown.Markdown:
    fences = [{"name": "*", "class": "codehilite", "format": highlighted}]
    renderer = markdown.Markdown(
        # Markdown's own fenced_code does not see a fence that is indented under a numbered step.
        extensions=["pymdownx.superfences", "sane_lists"],
        extension_configs={"pymdownx.superfences": {"custom_fences": fences}},
    )
    keep_within_budget(renderer)
    # After tabs are expanded, and before fences are taken out.
    renderer.preprocessors.register(GitHubLists(renderer), "github_lists", 28)
    # `<your index>` in a resolution is a placeholder, never a tag.
    renderer.preprocessors.deregister("html_block")
    # An image would be loaded from another host, so its address stays text.
    for name in ("html", "image_link", "image_reference", "short_image_ref"):
        renderer.inlinePatterns.deregister(name)
    renderer.inlinePatterns.register(_CaseLink(_CASE_LINK, renderer), "case_link", 175)
    return renderer
