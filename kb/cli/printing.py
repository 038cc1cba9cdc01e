"""Writes an answer to a terminal or a pipe, in the language of whoever reads it."""

import json
import os
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from rich.console import Console
from rich.text import Text

from kb.access.middleware import named_language
from kb.presentation.data import Data
from kb.presentation.terminal import report_lines

ERROR_STATUS = 2


def terminal_language(named: str | None) -> str:
    locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    language = named_language(named or locale)
    if named and not language:
        raise CommandError("--lang must be en or zh.", returncode=ERROR_STATUS)
    return language or settings.LANGUAGE_CODE


def print_json(answer: Data, stream: Any) -> None:
    stream.write(json.dumps(answer, ensure_ascii=not _is_unicode(stream), indent=2) + "\n")


def print_report(answer: Data, stream: Any, *, force_color: bool, no_color: bool) -> None:
    if not _is_unicode(stream):
        stream.reconfigure(errors="replace")
    console = Console(
        file=stream,
        soft_wrap=True,
        force_terminal=force_color or None,
        color_system=None if no_color else "auto",
    )
    lines = Text("\n").join(Text(text, style) for text, style in report_lines(answer))
    lines.rstrip()
    console.print(lines)


def _is_unicode(stream: Any) -> bool:
    return (getattr(stream, "encoding", None) or "utf-8").lower().startswith("utf")
