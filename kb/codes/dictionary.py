"""Reads the files of `fixtures/codes/`, once and on first use."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from types import MappingProxyType
from typing import Any

import yaml

from kb.assets import asset_folder
from kb.codes.error_code import LANGUAGES, ErrorCode

_STRUCTURE_FILE = "structure.yaml"


@cache
def listed_codes() -> Mapping[str, ErrorCode]:
    """Every listed code by its canonical spelling, in the order of the files."""
    codes: dict[str, ErrorCode] = {}
    for path in sorted(_folder().glob("*.yaml")):
        if path.name == _STRUCTURE_FILE:
            continue
        table = _read(path)
        for code, entry in table["codes"].items():
            codes[code] = ErrorCode(
                code=code,
                name=entry.get("name", ""),
                family=table["family"],
                meanings={language: entry[language] for language in LANGUAGES},
                source=entry.get("source", table["source"]),
                listed=True,
            )
    return MappingProxyType(codes)


@cache
def structure_tables() -> Any:
    """What each part of a structured code stands for, by scheme."""
    return _read(_folder() / _STRUCTURE_FILE)


def _folder() -> Path:
    return asset_folder("fixtures") / "packs/ascend/codes"


def _read(path: Path) -> Any:
    # The base loader keeps every scalar as text, so `507035` and `00` stay as written.
    return yaml.load(path.read_bytes(), Loader=yaml.CBaseLoader)
