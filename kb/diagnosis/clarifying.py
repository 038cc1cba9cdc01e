"""The one question that tells apart a few cases which fit someone's words alike."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from kb.models import Case


@dataclass(frozen=True)
class Choice:
    key: str  # the same in every language
    label: str
    cases: list[Case]  # best first, and never empty


@dataclass(frozen=True)
class Clarification:
    text: str
    choices: list[Choice]  # at least two


def clarification_of(words: str, alike: Sequence[Case]) -> Clarification | None:
    components = dict.fromkeys(case.component for case in alike if case.component)
    if len(components) < 2 or any(name in words.lower() for name in components):
        return None
    choices = [
        Choice(name, name, [case for case in alike if case.component == name])
        for name in components
    ]
    return Clarification(_("Which component is it about?"), choices)
