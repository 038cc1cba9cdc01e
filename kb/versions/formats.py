"""A way in which a version is stated, and those that the packs' `version_formats.yaml` list.

Patterns see flattened text in lower case, as UTF-8: Chinese cannot go in a character class.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from string import digits
from typing import Any

from kb.versions.chips import chip_pattern
from kb.versions.components import CHIP_COMPONENTS, components
from kb.versions.environment import Strength

STRENGTHS = {
    "printed": Strength.PRINTED,
    "listed": Strength.LISTED,
    "mentioned": Strength.MENTIONED,
    "path": Strength.PATH,
    "by-context": None,
}

# 2.1.0.post6, 8.0.RC2.alpha003, 8.1RC1, 8.0 RC2, 2.0.T3.B010; never the start of 3.0.x
_AFTER_MAJOR = (
    r"\.\d{1,3}"
    r"(?:\.\d{1,8}|(?:[._-]?(?:rc|alpha|beta|post|dev|spc)| rc)\.?\d{1,14}"
    r"|\.?[abt]\d{1,4}|\.(?:dev|alpha|beta)\b|\.?rc\b){0,7}"
    r"(?![0-9a-z%]|\.(?:[0-9*]|x\b|rc|post))"
)
# The plain characters that a pattern opens with, short of one that may be left out or repeated.
_OPENING = re.compile(r"(?:(?!VERSION)(?:\\\W|[^\\.^$*+?{\[|()])(?![*+?{]))*")


def version_of(name: str) -> str:
    if name in CHIP_COMPONENTS:
        return chip_pattern()
    # Only a shape can tell a year, as in 2024.3, from a date or a measure.
    shape = components()[name].looks_like
    major = rf"(?={shape})\d{{1,4}}" if shape else r"\d{1,2}"
    return f"(?P<version>{major}{_AFTER_MAJOR})"


@dataclass(frozen=True, eq=False)
class Format:
    component: str
    strength: Strength | None  # None: told from the words around it
    anchors: tuple[str, ...]  # the pattern is tried only where one of these starts
    pattern: str  # with the group `version`
    after: str = ""  # must end just before the anchor, on the same line; it may hold the version
    families: tuple[tuple[str, str], ...] = ()  # chips that mean another family in this format

    @cached_property
    def regex(self) -> re.Pattern[bytes]:
        return re.compile(self.pattern.encode())

    @cached_property
    def lead(self) -> re.Pattern[bytes]:
        return re.compile(rf"(?:{self.after})\Z".encode())


def format_of(rule: Mapping[str, Any]) -> Format:
    """A rule's author may write capitals as the tool prints them."""
    name = rule["component"]
    return Format(
        name,
        STRENGTHS[rule.get("strength", "printed")],
        tuple(anchor.lower() for anchor in anchors_of(rule)),
        f"(?i:{rule['pattern']})".replace("VERSION", version_of(name)),
        f"(?i:{rule['after']})" if "after" in rule else "",
        tuple((chip.upper(), family) for chip, family in rule.get("families", {}).items()),
    )


def anchors_of(rule: Mapping[str, Any]) -> list[str]:
    if "starts" in rule:
        return list(map("".join, product(rule["starts"], rule.get("followed_by", [""]))))
    written = _OPENING.findall(rule["pattern"])[0]
    opening = re.sub(r"\\(.)", r"\1", written)
    if not opening:
        return []
    # With its first digit, ascend-toolkit/latest on every line costs nothing.
    is_numbered = rule["pattern"].startswith(f"{written}VERSION")
    if is_numbered and rule["component"] not in CHIP_COMPONENTS:
        return [opening + digit for digit in digits]
    return [opening]
