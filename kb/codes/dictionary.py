"""Reads the packs' `codes/`, on first use."""

from collections.abc import Iterator, Mapping
from types import MappingProxyType

from kb.codes.error_code import LANGUAGES, ErrorCode
from kb.packs import Pack, active_packs, per_packs

STRUCTURE_FILE = "codes/structure.yaml"


@per_packs
def listed_codes() -> Mapping[str, ErrorCode]:
    """Every listed code by its canonical spelling, in the order of the files."""
    entries = (entry for pack in active_packs() for entry in codes_of(pack))
    return MappingProxyType({entry.code: entry for entry in entries})


def code_files(pack: Pack) -> list[str]:
    return [
        path
        for path in pack.paths("codes")
        if path.endswith(".yaml") and "/." not in path and path != STRUCTURE_FILE
    ]


def codes_of(pack: Pack) -> Iterator[ErrorCode]:
    for table in filter(None, map(pack.read, code_files(pack))):
        for code, entry in table["codes"].items():
            yield ErrorCode(
                code=code,
                name=entry.get("name", ""),
                family=table.get("family", pack.name),
                meanings={language: entry[language] for language in LANGUAGES if language in entry},
                source=entry.get("source", table.get("source", "")),
                listed=True,
                severity=entry.get("severity", ""),
                action=entry.get("action", ""),
            )
