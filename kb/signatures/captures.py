"""Names that a case takes from a log's line, and the places in its text that show them.

A capture is a phrase such as `No module named {module}`. The text then says `{module|a module}`,
where the words after the bar stand in for a name that is not known.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

_LABEL = r"[a-z][a-z_]{0,29}"
_SLOT = re.compile(rf"\{{({_LABEL})\}}")
_PLACEHOLDER = re.compile(rf"(?<![$\{{])\{{({_LABEL})(?:\|([^{{}}\n]{{1,100}}))?\}}")
_CODE = re.compile(r"^ *(`{3,}+|~{3,}+).*?^ *\1|(`++)[^\n]+?\2", re.MULTILINE | re.DOTALL)
_WORD = re.compile(r"\w+")
_BETWEEN = r"""[\s'"`‘’“”:=,.()\[\]]{0,6}"""
# Nothing in it means anything to a shell, to HTML or inside Markdown's code, and it is no option.
# It must be whole: the start of a name that was cut or redacted would be another name.
_PLAIN_NAME = (
    r"""(?<![^\s'"`‘“:=,(\[])(?>[A-Za-z0-9_/](?:[A-Za-z0-9_/+-]|(?:\.|::)(?=\w)){0,199})"""
    r"""(?=[.:]?(?:[\s'"`’”,)\]]|$))"""
)
_OPEN_QUOTES = ("'", '"', "`", "‘", "“")


def is_capture(phrase: str) -> bool:
    return len(_SLOT.findall(phrase)) == 1 and bool(_WORD.search(_SLOT.sub("", phrase)))


def captured(captures: Sequence[str], lines: Iterable[str]) -> dict[str, str]:
    """For each label, the first plain name that one of its phrases finds."""
    names: dict[str, str] = {}
    for line in lines:
        for label, pattern in map(_compiled, captures):
            found = pattern.search(line)
            if found and not _is_cut(found):
                names.setdefault(label, found[1])
    return names


def filled(
    text: str, captures: Sequence[str], names: Mapping[str, str], *, is_markdown: bool
) -> str:
    """Braces around a label that no capture has stay as they are."""
    labels = {label for phrase in captures for label in _SLOT.findall(phrase)}
    code = [range(*each.span()) for each in _CODE.finditer(text)] if is_markdown else []

    def words(found: re.Match[str]) -> str:
        label = found[1]
        if label not in labels:
            return found[0]
        if label not in names:
            return found[2] or f"<{label}>"
        is_prose = is_markdown and not any(found.start() in each for each in code)
        return f"`{names[label]}`" if is_prose else names[label]

    return _PLACEHOLDER.sub(words, text)


def _is_cut(found: re.Match[str]) -> bool:
    before, after = found.string[: found.start(1)], found.string[found.end(1) :]
    return before.endswith(_OPEN_QUOTES) and not after.startswith(("'", '"', "`", "’", "”"))


@lru_cache(maxsize=1024)
def _compiled(phrase: str) -> tuple[str, re.Pattern[str]]:
    before, label, after = _SLOT.split(phrase)
    words = [*_WORD.findall(before), f"({_PLAIN_NAME})", *_WORD.findall(after)]
    return label, re.compile(rf"(?<!\w){_BETWEEN.join(words)}(?!\w)", re.IGNORECASE)
