"""Colours fenced code, in the languages whose lexers keep to linear time."""

import re
from functools import cache

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import get_all_lexers, get_lexer_by_name

# Of Pygments' hundreds of lexers, some backtrack for minutes. benchmarks/markup.py tries these.
LANGUAGES = """bash batch c cmake console cpp diff docker go ini java javascript json make nginx
    powershell pycon pytb python rust sql toml xml yaml""".split()

_LONG_GAP = re.compile(r"\s{100}")  # on which the lexers of C and C++ take cubic time
_FORMATTER = HtmlFormatter(cssclass="codehilite", wrapcode=True)  # costly to make, so made once


def highlighted(source: str, language: str, *_: object, **__: object) -> str:
    name = "text" if _LONG_GAP.search(source) else _aliases().get(language.lower(), "text")
    return str(highlight(source, _lexer(name), _FORMATTER))


@cache
def _aliases() -> dict[str, str]:
    every = (aliases for _, aliases, _, _ in get_all_lexers(plugins=False))
    return {alias: name for each in every for name in LANGUAGES if name in each for alias in each}


@cache
def _lexer(name: str) -> Lexer:
    return get_lexer_by_name(name)
