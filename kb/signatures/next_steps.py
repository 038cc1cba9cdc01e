"""What to collect or try when no case explains a log."""

import re
from dataclasses import dataclass

from kb.packs import per_packs
from kb.packs.wording import by_language, in_language
from kb.signatures.rules import Rule, rules

DEFAULT_ORDER = 50


@dataclass(frozen=True)
class Step:
    name: str
    pack: str
    advice: str
    commands: str


@per_packs
def _steps() -> list[tuple[Rule, re.Pattern[str]]]:
    ordered = sorted(rules("next_steps"), key=lambda rule: int(rule.get("order", DEFAULT_ORDER)))
    return [(rule, re.compile(rule.get("when", ""), re.IGNORECASE)) for rule in ordered]


def next_steps(text: str, language: str = "en") -> list[Step]:
    """The steps that suit a log or its excerpt, in English where the language is lacking."""
    return [
        Step(
            rule["name"],
            rule["pack"],
            in_language(by_language(rule["advice"]), language).strip(),
            rule.get("commands", "").strip(),
        )
        for rule, when in _steps()
        if when.search(text)
    ]
