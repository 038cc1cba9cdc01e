"""Chips and their families, from the packs' `chips.yaml`."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

from kb.packs import per_packs, rules_of


@dataclass(frozen=True)
class _Chips:
    brands: tuple[str, ...]
    pattern: str
    mixed_case: tuple[str, ...]
    ambiguous: frozenset[str]
    families: Mapping[str, re.Pattern[str]]


@per_packs
def _chips() -> _Chips:
    rules = rules_of("chips")

    def gathered(key: str) -> tuple[str, ...]:
        return tuple(each for rule in rules for each in rule.get(key, ()))

    members: dict[str, list[str]] = {}
    for rule in rules:
        for family, pattern in rule["families"].items():
            members.setdefault(family.lower(), []).append(pattern)
    return _Chips(
        gathered("brands"),
        "|".join(rule["pattern"] for rule in rules if "pattern" in rule) or "(?!)",
        gathered("mixed_case"),
        frozenset(map(str.upper, gathered("ambiguous"))),
        {family: re.compile("|".join(each), re.I) for family, each in members.items()},
    )


def chip_families() -> tuple[str, ...]:
    return tuple(_chips().families)


def chip_pattern(group: str = "?P<version>") -> str:
    """Any chip in a text, with its brand or without."""
    brands = "|".join(f"{re.escape(brand.lower())} ?" for brand in _chips().brands)
    return rf"(?:{brands})?({group}(?i:{_chips().pattern}))(?:(?=x\d)|(?![0-9a-z]|\.\d))"


def plain_chip(chip: str) -> str:
    """`Ascend 910b3` gives `910B3`."""
    plain = "".join(unicodedata.normalize("NFKC", chip).upper().split())
    for brand in _chips().brands:
        plain = plain.removeprefix(brand.upper().replace(" ", ""))
    return plain.lstrip("-_")


def as_its_maker_writes(chip: str) -> str:
    """`910prob` gives `910ProB`."""
    chip = chip.upper()
    for word in _chips().mixed_case:
        chip = chip.replace(word.upper(), word)
    return chip


def is_ambiguous(chip: str) -> bool:
    """Whether the name only suggests its family."""
    return chip.upper() in _chips().ambiguous


def chip_family(chip: str) -> str | None:
    """The family of a chip or product as a person types it; a bare `910` settles nothing."""
    plain = plain_chip(chip)
    return next((name for name, each in _chips().families.items() if each.fullmatch(plain)), None)


def named_family(text: str) -> str | None:
    """The family meant where one is asked for: there `910` is the first generation."""
    name = plain_chip(text).lower()
    return name if name in _chips().families else chip_family(text)
