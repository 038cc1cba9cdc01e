"""The families of codes, from the packs' `code_families.yaml`."""

from collections.abc import Mapping
from dataclasses import dataclass

from kb.packs import per_packs, rules_of
from kb.packs.wording import by_language, in_language


@dataclass(frozen=True)
class Family:
    labels: Mapping[str, str]
    words: tuple[str, ...]  # before a number, each asks for this family's code
    maker_words: tuple[str, ...]  # may stand before a code of any family
    prefix: str  # what its canonical spelling has before a number: drv-87
    hex_prefix: str  # the same for a number that stays in hexadecimal: rt-0x31
    is_hexadecimal: bool  # its codes may be written with 0x: 80E01801


@per_packs
def families() -> Mapping[str, Family]:
    return {
        rule["name"]: Family(
            by_language(rule.get("label", rule["name"])),
            tuple(word.lower() for word in rule.get("words", ())),
            tuple(word.lower() for word in rule.get("maker_words", ())),
            rule.get("prefix", ""),
            rule.get("hex_prefix", ""),
            rule.get("hexadecimal") == "true",
        )
        for rule in rules_of("code_families")
    }


def family_label(name: str, language: str = "en") -> str:
    family = families().get(name)
    return in_language(family.labels, language) if family else name
