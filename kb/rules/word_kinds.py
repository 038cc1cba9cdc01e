"""The rules by which a question in words is read."""

from collections.abc import Iterator
from typing import Any

from kb.rules.kind import FLAG, TEXT_MAP, TEXTS, WORDING, Kind, Rule, Shape
from kb.words.phrases import Phrases


def _try_words(rule: Rule) -> Iterator[str]:
    phrases = Phrases((rule["name"], phrase) for phrase in rule["words"])
    for sample in rule["samples"]:
        if not phrases.names_in(sample):
            yield f"does not take its sample “{sample}”"
    for sample in rule.get("not_samples", ()):
        if phrases.names_in(sample):
            yield f"takes “{sample}”, which it must leave"


def _try_choices(rule: Rule) -> Iterator[str]:
    choices = rule["choices"].items()
    phrases = Phrases((key, phrase) for key, choice in choices for phrase in choice["words"])
    for sample, wanted in rule["samples"].items():
        if (got := ", ".join(sorted(set(phrases.names_in(sample))))) != wanted:
            yield f"gives {got or 'nothing'} for its sample “{sample}”, and not {wanted or 'none'}"


def _is_choice(choice: Any) -> bool:
    if not isinstance(choice, dict) or choice.keys() - {"components"} != {"label", "words"}:
        return False
    lists = choice["words"], choice.get("components", [])
    return WORDING.fits(choice["label"]) and all(map(TEXTS.fits, lists))


_CHOICES = Shape(
    "a mapping of names to choices, each with a `label`, `words` and maybe `components`",
    lambda value: isinstance(value, dict) and all(map(_is_choice, value.values())),
)

WORD_KINDS = {
    "slang": Kind({"words": TEXTS}, _try_words, {"not_samples": TEXTS}),
    "filler": Kind(
        {"words": TEXTS}, _try_words, {"not_samples": TEXTS, "vague": FLAG, "personal": FLAG}
    ),
    "clarifications": Kind(
        {"question": WORDING, "choices": _CHOICES},
        _try_choices,
        {"in_symptom": FLAG},
        samples=TEXT_MAP,
    ),
}
