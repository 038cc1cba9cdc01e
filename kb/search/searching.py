"""One search: the index for what it holds, and the database for what it lacks."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from django.db.models import Max
from django.utils.translation import gettext as _

from kb.models import Case
from kb.search.engine import Index, Plan, Scope, SearchIndexError, Source, Word
from kb.search.filters import Filters
from kb.search.lexicon import Lexicon
from kb.search.likelihood import RECONSIDERED, by_likelihood
from kb.search.query import Interpretation, interpret, interpret_line, respell
from kb.search.ranking import in_order
from kb.search.snippets import Highlighter, Hit
from kb.search.syncing import open_index
from kb.search.unindexed import loose_cases
from kb.words.slang import gist_of
from kb.words.terms import tidy

MAX_QUERY_LENGTH = 300
MAX_RESULTS = 10_000  # as far as OpenSearch pages

_ENOUGH = 3  # cases with every word; with fewer, those with some of the words are added
_MAX_NEAR_LENGTH = 600
_MAX_BEHIND = 20_000  # cases; an index that lacks more is not worth asking
# The best score, of the ideal one. `python -m benchmarks.questions` measures these.
_WORTH_SHOWING, _STRONG = 0.32, 0.48
_ALIKE = 0.8  # of the best score


class QueryTooLongError(ValueError):
    def __str__(self) -> str:
        return _("A search can have up to %d characters.") % MAX_QUERY_LENGTH


@dataclass(frozen=True)
class Results:
    total: int
    hits: list[Hit]
    corrected: str  # the query as it was respelt, or ""
    fitting: int = 0  # how many of the total, the first ones, fit the filters' versions and chip
    is_weak: bool = False  # even the best case has only a part of what was asked
    alike: int = 0  # how many of the total, the first ones, fit about as well as the best

    @property
    def is_answer(self) -> bool:
        return bool(self.total) and not self.is_weak


@dataclass(frozen=True)
class _Found:
    total: int = 0
    case_ids: list[int] = field(default_factory=list)
    terms: set[str] = field(default_factory=set)
    respelt: dict[str, str] = field(default_factory=dict)
    in_first_group: int = 0
    is_weak: bool = False
    alike: int = 0


@dataclass
class _Ranked:
    """For each of the filters' groups, how many cases a plan found, and the best."""

    totals: list[int] = field(default_factory=list)
    groups: list[list[tuple[float, int]]] = field(default_factory=list)

    @property
    def total(self) -> int:
        return sum(self.totals)

    @property
    def top(self) -> float:
        return max((group[0][0] for group in self.groups if group), default=0)


def search_cases(
    query: str,
    *,
    filters: Filters = Filters(),  # noqa: B008 (it is frozen)
    offset: int = 0,
    limit: int = 20,
    language: str | None = None,
    any_word: bool = False,
) -> Results:
    """Published cases for a few words or a sentence, best first.

    With `any_word` the query may be a line of any length, and a few of its rarest words suffice.
    """
    query = query.strip()
    if len(query) > MAX_QUERY_LENGTH and not any_word:
        raise QueryTooLongError
    # Some characters stand for a whole phrase, so the tidy text is cut again.
    query = tidy(query[:_MAX_NEAR_LENGTH])[:_MAX_NEAR_LENGTH]
    if not any_word and gist_of(query).is_chatter:
        return Results(0, [], "")
    stop = min(offset + limit, MAX_RESULTS)
    try:
        index, present = open_index()
        is_behind = index is not None and index.watermark.number < present.number
        found = _find(index, is_behind, query, filters, stop, any_word)
    except SearchIndexError:
        found = _find(None, True, query, filters, stop, any_word)
    page = found.case_ids[offset:stop]
    cases = Case.objects.published().select_related("digest").defer("digest__profile").in_bulk(page)
    highlighter = Highlighter(found.terms, language)
    hits = [highlighter.hit(cases[case_id]) for case_id in page if case_id in cases]
    corrected = respell(query, found.respelt) if found.total and found.respelt else ""
    fitting = found.in_first_group if filters.fit else 0
    total = found.total - len(page) + len(hits)
    return Results(total, hits, corrected, fitting, found.is_weak, found.alike)


def _find(
    index: Index | None,
    is_behind: bool,
    query: str,
    filters: Filters,
    limit: int,
    any_word: bool,
) -> _Found:
    changed = index.watermark.changes_since(_MAX_BEHIND + 1) if index and is_behind else {}
    if len(changed) > _MAX_BEHIND:
        index = None
    loose = None
    if changed or not index:
        loose = loose_cases(index.watermark if index else None, query, filters)
    groups = [_sources(index, loose, frozenset(changed), scope) for scope in filters.scopes()]
    size = Case.objects.aggregate(last=Max("pk"))["last"] or 0
    meaning = (interpret_line if any_word else interpret)(query, Lexicon(list(groups[0]), size))
    ranked, is_weak = _settle(meaning, lambda plan: _rank(plan, groups, limit))
    if not ranked.total:
        return _Found()
    orders = ranked.groups if any_word else [by_likelihood(each, query) for each in ranked.groups]
    best = [each for order in orders for each in order]
    # An index that lags still knows the words of a case that was withdrawn.
    respelt = {
        typed: spelling
        for typed, spelling in meaning.respelt.items()
        if not changed or any(_any_case_has(spelling, sources) for sources in groups)
    }
    case_ids = [case_id for _score, case_id in best]
    alike = sum(score >= _ALIKE * best[0][0] for score, _case in orders[0][:RECONSIDERED])
    return _Found(ranked.total, case_ids, meaning.terms, respelt, ranked.totals[0], is_weak, alike)


def _settle(meaning: Interpretation, rank: Callable[[Plan], _Ranked]) -> tuple[_Ranked, bool]:
    """The cases to offer, and whether they are a weak match."""
    if not meaning.plan:
        return _Ranked(), False
    exact = rank(meaning.every_word) if meaning.every_word else _Ranked()
    if exact.total >= _ENOUGH or meaning.every_word == meaning.plan:
        return exact, False
    ranked = rank(meaning.plan)
    if ranked.top >= _STRONG * meaning.ideal:
        return ranked, False
    if exact.total:
        return exact, False
    if ranked.top >= _WORTH_SHOWING * meaning.ideal:
        return ranked, True
    ranked = rank(meaning.most_words) if meaning.most_words else _Ranked()
    return ranked, True


def _rank(plan: Plan, groups: list[dict[Source, Scope]], limit: int) -> _Ranked:
    ranked = _Ranked()
    for sources in groups:
        room = max(RECONSIDERED, limit - ranked.total)
        rankings = [source.rank(plan, scope, room) for source, scope in sources.items()]
        ranked.totals.append(sum(ranking.total for ranking in rankings))
        ranked.groups.append(in_order(each for ranking in rankings for each in ranking.best))
    return ranked


def _sources(
    index: Index | None, loose: Source | None, changed: frozenset[int], scope: Scope
) -> dict[Source, Scope]:
    sources: dict[Source, Scope] = {}
    if index:
        sources[index] = replace(scope, without=scope.without | changed)
    if loose and index:
        # A case saved since `changed` was read would be in both sources.
        within = changed if scope.within is None else scope.within & changed
        sources[loose] = replace(scope, within=within)
    elif loose:
        sources[loose] = scope
    return sources


def _any_case_has(term: str, sources: dict[Source, Scope]) -> bool:
    plan = Plan([Word([{term: 1.0}], 1)], 1, {})
    return any(source.rank(plan, scope, 0).total for source, scope in sources.items())
