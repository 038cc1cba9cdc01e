"""The one question that tells apart a few cases which fit someone's words alike."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from kb.models import Case
from kb.packs.wording import in_language
from kb.search import Results, answers_of
from kb.words.clarifications import Distinction, distinctions

MAX_ALIKE = 8
_MAX_CHOICES = 5  # and one for anything else


@dataclass(frozen=True)
class Choice:
    key: str  # the same in every language
    label: str
    cases: list[Case]  # best first, and never empty


@dataclass(frozen=True)
class Clarification:
    text: str
    choices: list[Choice]  # at least two


def clarification_of(words: str, found: Results) -> Clarification | None:
    """`found` is the first page of the search for these words."""
    alike = [hit.case for hit in found.hits[: min(found.alike, MAX_ALIKE)]]
    if found.is_weak or len(alike) < 2:
        return None
    unanswered = (each for each in distinctions() if not each.answers_in(words))
    splits = [(each, groups) for each in unanswered if (groups := _groups(each, alike))]
    if not splits:
        return None
    # The best question leaves the fewest cases, whatever the answer.
    distinction, groups = min(splits, key=lambda split: max(map(len, split[1].values())))
    return _asked(distinction, groups)


def _groups(distinction: Distinction, cases: Sequence[Case]) -> dict[str, list[Case]]:
    """The cases by answer, those for any under "", or nothing if no answer would rule one out."""
    groups: dict[str, list[Case]] = {}
    for case in cases:
        for answer in sorted(answers_of(case, distinction)) or [""]:
            groups.setdefault(answer, []).append(case)
    named = {tuple(group) for answer, group in groups.items() if answer}
    return groups if len(named) > 1 else {}


def _asked(distinction: Distinction, groups: dict[str, list[Case]]) -> Clarification:
    language, general = get_language() or "en", groups.get("", [])
    answers = [answer for answer in groups if answer]
    choices = [
        Choice(
            f"{distinction.name}:{answer}",
            in_language(distinction.labels[answer], language),
            groups[answer] + general,
        )
        for answer in answers[:_MAX_CHOICES]
    ]
    unlisted = [case for answer in answers[_MAX_CHOICES:] for case in groups[answer]]
    if others := list(dict.fromkeys(general + unlisted)):
        choices.append(Choice(f"{distinction.name}:", _("Something else"), others))
    return Clarification(in_language(distinction.question, language), choices)
