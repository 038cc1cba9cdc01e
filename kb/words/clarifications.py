"""The packs' questions for telling cases apart, and which answer a text gives to each."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from kb.packs import per_packs, rules_of
from kb.packs.wording import by_language
from kb.words.phrases import Phrases


@dataclass(frozen=True)
class Distinction:
    name: str
    question: Mapping[str, str]
    labels: Mapping[str, Mapping[str, str]]  # by the choice's key, and then by language
    phrases: Phrases
    by_component: Mapping[str, str]
    reads_symptom: bool

    def answers_in(self, text: str) -> set[str]:
        return set(self.phrases.names_in(text))


@per_packs
def distinctions() -> list[Distinction]:
    """Rules of one name are joined, so that a pack can add a choice to another's question."""
    rules: dict[str, dict[str, Any]] = {}
    for rule in rules_of("clarifications"):
        joined = rules.setdefault(rule["name"], rule)
        joined["choices"] = joined["choices"] | rule["choices"]
    return [_distinction(rule) for rule in rules.values()]


def _distinction(rule: Mapping[str, Any]) -> Distinction:
    choices = rule["choices"]
    return Distinction(
        rule["name"],
        by_language(rule["question"]),
        {key: by_language(choice["label"]) for key, choice in choices.items()},
        Phrases((key, phrase) for key, choice in choices.items() for phrase in choice["words"]),
        {name: key for key, choice in choices.items() for name in choice.get("components", ())},
        rule.get("in_symptom") == "true",
    )
