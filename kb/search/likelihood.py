"""Of cases that fit the words about as well, puts first the one that more people have.

Votes and links change without the case changing, so they are not in the index.
"""

import math
from collections import Counter

from django.db.models import Count

from kb.models import Case, CaseFacet, Feedback
from kb.search.ranking import in_order
from kb.words.clarifications import Distinction, distinctions

RECONSIDERED = 20  # the best by their words; the same on every page, so that pages agree

# `python -m benchmarks.questions` measures these.
_COMMON = 0.08  # what a score gains each time that the evidence grows e-fold
_MAX_EVIDENCE = 30  # so that no number of votes outweighs the words
_NARROWER, _ABOUT_ANOTHER = 0.88, 0.8
_COLUMNS = ("slug", "title", "language", "component", "symptom", "sources")


def by_likelihood(scored: list[tuple[float, int]], query: str) -> list[tuple[float, int]]:
    head, tail = scored[:RECONSIDERED], scored[RECONSIDERED:]
    if len(head) < 2:
        return scored
    cases = Case.objects.only(*_COLUMNS, "translations").in_bulk([pk for _score, pk in head])
    evidence = _evidence(cases)
    factors = {pk: 1 + _COMMON * math.log1p(min(evidence[pk], _MAX_EVIDENCE)) for pk in cases}
    for distinction in distinctions():
        if distinction.reads_symptom:
            continue
        asked = distinction.answers_in(query)
        for pk, case in cases.items():
            # A case about one framework or chip is less likely for who names none, or another.
            if (own := answers_of(case, distinction)) and asked.isdisjoint(own):
                factors[pk] *= _ABOUT_ANOTHER if asked else _NARROWER
    return in_order((score * factors.get(pk, 1), pk) for score, pk in head) + tail


def answers_of(case: Case, distinction: Distinction) -> set[str]:
    """What someone who has this case would answer; nothing if it could be anything."""
    texts = [case.title, case.component, *(each.get("title", "") for each in _others(case))]
    if distinction.reads_symptom:
        texts += [case.symptom, *(each.get("symptom", "") for each in _others(case))]
    answers = distinction.answers_in(";".join(texts))
    return answers | set(filter(None, [distinction.by_component.get(case.component)]))


def _others(case: Case) -> list[dict[str, str]]:
    return list(case.translations.values())


def _evidence(cases: dict[int, Case]) -> Counter[int]:
    """Reports of each case, cases that link to it, and readers whom it helped."""
    evidence = Counter({pk: len(case.sources) for pk, case in cases.items()})
    ids = {case.slug: pk for pk, case in cases.items()}
    links = CaseFacet.objects.filter(
        name=CaseFacet.Name.LINK, value__in=ids, case__state=Case.State.PUBLISHED
    )
    evidence.update(ids[slug] for slug in links.values_list("value", flat=True))
    helped = Feedback.objects.filter(case_id__in=cases, outcome=Feedback.Outcome.FIXED)
    evidence.update(dict(helped.order_by().values_list("case_id").annotate(Count("pk"))))
    return evidence
