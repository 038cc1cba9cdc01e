"""One search: the index for what it holds, and the database for what it lacks."""

import re
from dataclasses import dataclass, replace

from django.db.models import Max
from django.utils.translation import gettext as _

from kb.models import Case
from kb.search.engine import Index, Plan, Scope, SearchIndexError, Source, Word
from kb.search.filters import Filters
from kb.search.lexicon import Lexicon
from kb.search.query import interpret
from kb.search.ranking import in_order
from kb.search.snippets import Highlighter, Hit
from kb.search.syncing import open_index
from kb.search.terms import tidy
from kb.search.unindexed import loose_cases
from kb.search.words import tokens_in

MAX_QUERY_LENGTH = 300
MAX_RESULTS = 10_000  # as far as OpenSearch pages

_ENOUGH = 3  # cases with every word; with fewer, those with most of the words are added
_MAX_NEAR_LENGTH = 600
_MAX_BEHIND = 20_000  # cases; an index that lacks more is not worth asking


class QueryTooLongError(ValueError):
    def __str__(self) -> str:
        return _("A search can have up to %d characters.") % MAX_QUERY_LENGTH


@dataclass(frozen=True)
class Results:
    total: int
    hits: list[Hit]
    corrected: str  # the query as it was respelt, or ""


@dataclass(frozen=True)
class _Found:
    total: int
    case_ids: list[int]
    terms: set[str]
    respelt: dict[str, str]


def search_cases(
    query: str,
    *,
    filters: Filters = Filters(),  # noqa: B008 (it is frozen)
    offset: int = 0,
    limit: int = 20,
    language: str | None = None,
    any_word: bool = False,
) -> Results:
    """Published cases with these words, best first.

    With `any_word` the query may be a line of any length, and a few of its rarest words suffice.
    """
    query = query.strip()
    if len(query) > MAX_QUERY_LENGTH and not any_word:
        raise QueryTooLongError
    # Some characters stand for a whole phrase, so the tidy text is cut again.
    query = tidy(query[:_MAX_NEAR_LENGTH])[:_MAX_NEAR_LENGTH]
    if not (tokens := tokens_in(query)):
        return Results(0, [], "")
    stop = min(offset + limit, MAX_RESULTS)
    try:
        index, present = open_index()
        is_behind = index is not None and index.watermark.number < present.number
        found = _find(index, is_behind, tokens, filters, stop, any_word)
    except SearchIndexError:
        found = _find(None, True, tokens, filters, stop, any_word)
    page = found.case_ids[offset:stop]
    cases = Case.objects.published().select_related("digest").defer("digest__profile").in_bulk(page)
    highlighter = Highlighter(found.terms, language)
    hits = [highlighter.hit(cases[case_id]) for case_id in page if case_id in cases]
    corrected = _respell(query, found.respelt) if found.total else ""
    return Results(found.total - len(page) + len(hits), hits, corrected)


def _find(
    index: Index | None,
    is_behind: bool,
    tokens: list[str],
    filters: Filters,
    limit: int,
    any_word: bool,
) -> _Found:
    scope = filters.scope()
    changed = index.watermark.changes_since(_MAX_BEHIND + 1) if index and is_behind else {}
    if len(changed) > _MAX_BEHIND:
        index = None
    sources: dict[Source, Scope] = {}
    if index:
        sources[index] = replace(scope, without=scope.without.union(changed))
    if changed or not index:
        # A case saved since `changed` was read would be in both sources.
        within = frozenset(changed) if index else None
        if scope.within is not None:
            within = scope.within if within is None else scope.within & within
        loose = loose_cases(index.watermark if index else None, tokens, filters)
        sources[loose] = replace(scope, within=within)
    size = Case.objects.aggregate(last=Max("pk"))["last"] or 0
    meaning = interpret(tokens, Lexicon(list(sources), size), any_word=any_word)
    total, best = 0, []
    for plan in meaning.plans:
        rankings = [source.rank(plan, its_scope, limit) for source, its_scope in sources.items()]
        total = sum(ranking.total for ranking in rankings)
        best = in_order(each for ranking in rankings for each in ranking.best)
        if total >= _ENOUGH:
            break
    # An index that lags still knows the words of a case that was withdrawn.
    respelt = {
        typed: spelling
        for typed, spelling in meaning.respelt.items()
        if not changed or _any_case_has(spelling, sources)
    }
    return _Found(total, [case_id for _score, case_id in best], meaning.terms, respelt)


def _any_case_has(term: str, sources: dict[Source, Scope]) -> bool:
    plan = Plan([Word([{term: 1.0}], 1)], 1, {})
    return any(source.rank(plan, scope, 0).total for source, scope in sources.items())


def _respell(query: str, respelt: dict[str, str]) -> str:
    mended = query
    for typed, spelling in respelt.items():
        mended = re.sub(rf"(?<![a-z\d]){typed}(?![a-z\d])", spelling, mended, flags=re.I)
    return "" if mended == query else mended
