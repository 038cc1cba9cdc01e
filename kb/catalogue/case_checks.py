"""Proves that published cases find their own examples and leave each other's alone."""

from collections.abc import Iterator

from kb.matching import MAX_LIMIT, match_log
from kb.matching.trial import cases_met_by, publication_problems
from kb.models import Case, CaseAlias, CaseFacet
from kb.models.case import TRANSLATED_FIELDS

LANGUAGES = ("en", "zh-hans")


def matching_problems(case: Case) -> Iterator[str]:
    yield from publication_problems(case)
    for number, text in enumerate(case.log_texts, 1):
        answer = match_log(text, limit=MAX_LIMIT)
        first = answer.matches[0] if answer.matches else None
        if first is None or first.case != case or first.confidence != "sure":
            found = f"{first.case.slug} ({first.confidence})" if first else "nothing"
            yield f"Example {number} finds {found} first."
        for other in cases_met_by(text):
            if other.general and not case.general:
                continue  # it yields
            if other != case and other.slug not in case.related and case.slug not in other.related:
                yield f"The signature of the unrelated case {other.slug} holds on example {number}."


def completeness_problems(case: Case) -> Iterator[str]:
    """What the shipped catalogue promises of every case."""
    if not case.sources:
        yield "It has no source."
    if case.logs and not case.signature:
        yield "It has examples but no written signature."
    if case.signature and not case.logs:
        yield "It has a signature but no example."
    for language in LANGUAGES:
        if absent := [
            name for name in TRANSLATED_FIELDS if not case.texts.get(language, {}).get(name)
        ]:
            yield f"It lacks {', '.join(absent)} in {language}."


def link_problems(case: Case) -> Iterator[str]:
    links = set(case.facets.filter(name=CaseFacet.Name.LINK).values_list("value", flat=True))
    for table in (Case, CaseAlias):
        links -= set(table._default_manager.filter(slug__in=links).values_list("slug", flat=True))
    for slug in sorted(links):
        yield f"It links to {slug}, which is no case."
