"""Curators' Markdown as safe HTML."""

from kb.markup.budget import MAX_MARKS, MAX_NESTING
from kb.markup.rendering import (
    MARKUP_VERSION,
    is_too_intricate,
    linked_slugs,
    render_markdown,
)

__all__ = [
    "MARKUP_VERSION",
    "MAX_MARKS",
    "MAX_NESTING",
    "is_too_intricate",
    "linked_slugs",
    "render_markdown",
]
