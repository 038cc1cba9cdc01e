"""Decodes a code that is not listed, by the schemes of the packs' `codes/structure.yaml`."""

import re
from collections.abc import Mapping
from typing import Any

from kb.codes.dictionary import STRUCTURE_FILE
from kb.codes.error_code import LANGUAGES, ErrorCode
from kb.packs import active_packs, per_packs
from kb.packs.wording import in_language

_Wording = Mapping[str, str]


@per_packs
def _structures() -> list[Any]:
    return [found for pack in active_packs() if (found := pack.read(STRUCTURE_FILE))]


def decode_by_structure(code: str) -> ErrorCode | None:
    """What the parts of a canonical spelling say; None if any part is unknown."""
    decoded = (
        decode_by_scheme(code, scheme, structure.get("tables", {}))
        for structure in _structures()
        for scheme in structure["schemes"]
    )
    return next(filter(None, decoded), None)


def decode_by_scheme(code: str, scheme: _Wording, tables: Mapping[str, Any]) -> ErrorCode | None:
    found = re.fullmatch(scheme["pattern"], code, re.ASCII)
    if not found:
        return None
    parts = {table: tables[table].get(key) for table, key in found.groupdict().items()}
    if not all(parts.values()):
        return None
    return ErrorCode(
        code=code,
        name=_fill(scheme, parts, "name") if "name" in scheme else "",
        family=scheme["family"],
        meanings={each: _fill(scheme, parts, each) for each in LANGUAGES if each in scheme},
        source=scheme.get("source", ""),
        listed=False,
    )


def _fill(scheme: _Wording, parts: Mapping[str, _Wording], field: str) -> str:
    # Not str.format, through which a pack could reach a value's attributes.
    return re.sub(r"\{(\w+)\}", lambda each: in_language(parts[each[1]], field), scheme[field])
