"""Reads a Markdown table that has components across its head and one row of versions."""

import re
from collections.abc import Iterator

from kb.packs import per_packs
from kb.versions.components import canonical_component, components
from kb.versions.context import line_before
from kb.versions.formats import version_of

RULE_ENDS = tuple(cell + ending for cell in ("-|", "- |", ":|", ": |") for ending in "\r\n")
_REACH = 400
_ROW = re.compile(rb"[\r\n]{1,4}[^\r\n|]{0,100}(\|[^\r\n]{1,400})")  # | 8.0.0 | 2.1.0 |
_DECORATION = re.compile(r"[*`]|version|版本")  # **CANN 版本**


@per_packs
def _cell_patterns() -> dict[str, bytes]:
    return {
        name: rf"[ *`]{{0,40}}v?{version_of(name)}(?!\+\B| ?[-~/,] ?v?\d)".encode()
        for name in components()
    }


def table_cells(data: bytes, rule_end: int) -> Iterator[tuple[str, re.Match[bytes]]]:
    """`rule_end` is the line break after |---|---|. Several rows are a compatibility table."""
    row = _ROW.match(data, rule_end)
    if row is None or _ROW.match(data, row.end()):
        return
    rule_start = rule_end - len(line_before(data, rule_end, _REACH))
    above = data[max(0, rule_start - _REACH) : rule_start].rstrip()
    head = line_before(above, len(above), _REACH).decode(errors="replace")
    position = row.start(1) + 1
    for title, cell in zip(head.split("|")[1:], row[1].split(b"|")[1:], strict=False):
        component = canonical_component(_DECORATION.sub("", title))
        pattern = _cell_patterns().get(component)
        if pattern and (found := re.compile(pattern).match(data, position)):
            yield component, found
        position += len(cell) + 1
