"""What published cases can be browsed and filtered by."""

from django.core.paginator import Page, Paginator
from django.db.models import Count, QuerySet

from kb.models import Case, CaseFacet

PAGE_SIZE = 20

_HIDDEN = (Case.State.DRAFT, Case.State.ARCHIVED)


def facet_counts(name: str) -> dict[str, int]:
    """How many published cases have each value, the commonest first."""
    # Leaving out the few hidden cases reads the facets' index alone, where a join reads each case.
    hidden = Case.objects.filter(state__in=_HIDDEN)
    facets = CaseFacet.objects.filter(name=name).exclude(case__in=hidden)
    return dict(facets.values_list("value").annotate(cases=Count("*")).order_by("-cases", "value"))


def component_counts() -> list[tuple[str, int]]:
    return list(facet_counts(CaseFacet.Name.COMPONENT).items())


def newest_cases(count: int) -> QuerySet[Case]:
    # Asked for the published ones, SQLite sorts them all instead of walking the dates' index.
    return Case.objects.exclude(state__in=_HIDDEN).order_by("-updated_at")[:count]


def page_of_cases(cases: QuerySet[Case], number: str | None) -> tuple["Page[int]", list[Case]]:
    """Only ids are sorted: whole rows make a late page of a large catalogue take a second."""
    page = Paginator(cases.values_list("pk", flat=True), PAGE_SIZE).get_page(number)
    found = Case.objects.select_related("digest").in_bulk(list(page))
    return page, [found[case_id] for case_id in page if case_id in found]
