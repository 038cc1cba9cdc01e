"""Other people's text, kept from commanding a terminal or marking up what stands around it."""

import re

from kb.signatures.lines import strip_terminal_codes

# What is left of a terminal command, and the marks that reorder text: \x1b, \u202e
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_BACKTICKS = re.compile(r"`{3,}")


def printable(text: str) -> str:
    return _CONTROLS.sub("", strip_terminal_codes(text))


def fenced(text: str) -> str:
    """A code block that nothing in the text can close."""
    fence = "`" * (max(map(len, _BACKTICKS.findall(text)), default=2) + 1)
    return f"{fence}text\n{text}\n{fence}"
