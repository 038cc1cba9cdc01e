"""A case as the index holds it: each of its terms, with how much the case is about that term."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from urllib.parse import quote

from kb.models import Case, CaseFacet
from kb.words.slang import slang, slang_term
from kb.words.terms import count_terms, neighbours_in

# Raise it when terms or impacts change: the index is then built anew.
INDEX_VERSION = 2
MAX_IMPACT = 100
MAX_LOG_CHARACTERS = 20_000  # of each example, half from either end

# Field: its weight, and the number of terms that it usually has.
_FIELDS = {
    "title": (50, 16),
    "phrasings": (35, 60),
    "signature": (20, 16),
    "codes": (20, 3),
    "labels": (15, 4),
    "symptom": (18, 60),
    "cause": (10, 60),
    "resolution": (7, 100),
    "logs": (8, 100),
}
_HALF_IMPACT = 18  # the sum over fields at which a term has half the greatest impact
_NEIGHBOURS_IMPACT = {"signature": 60, "phrasings": 70, "title": 80}
_BATCH_SIZE = 500
_NOT_PROSE = re.compile(r"https?://[!-~]{1,2000}|\[\[[-\w]{1,120}\]\]")  # [[libatb-missing]]


@dataclass(frozen=True)
class Document:
    case_id: int
    impacts: dict[str, int]  # empty for a case that readers may not find

    @property
    def text(self) -> str:
        """As both engines take it in."""
        return " ".join(f"{term}|{impact}" for term, impact in self.impacts.items())


def filter_term(name: str, value: str) -> str:
    return f"={name}={quote(value[:120], errors='replace')}"


def phrases_of(case: Case) -> list[str]:
    return [phrase for part in ("all", "any") for phrase in case.signature.get(part, [])]


def examples_of(case: Case) -> list[str]:
    half = MAX_LOG_CHARACTERS // 2
    return [
        log if len(log) <= MAX_LOG_CHARACTERS else f"{log[:half]}\n{log[-half:]}"
        for log in case.log_texts
    ]


def read_documents(case_ids: Iterable[int]) -> Iterator[Document]:
    """One for each id, in order; that of a draft, an archived or a deleted case is empty."""
    remaining = iter(case_ids)
    while batch := list(islice(remaining, _BATCH_SIZE)):
        cases = Case.objects.published().order_by().in_bulk(batch)
        facets = defaultdict(list)
        rows = CaseFacet.objects.filter(case_id__in=batch).values_list("case_id", "name", "value")
        for case_id, name, value in rows:
            facets[case_id].append((name, value))
        for case_id in batch:
            case = cases.get(case_id)
            yield Document(case_id, _impacts(case, facets[case_id]) if case else {})


def _impacts(case: Case, facets: Sequence[tuple[str, str]]) -> dict[str, int]:
    fields = _fields(case, facets)
    sums: dict[str, float] = defaultdict(float)
    for name, (weight, usual_length) in _FIELDS.items():
        # A term counts by its best language or example, so translating a case does not raise it.
        best: dict[str, float] = {}
        for text in fields[name]:
            for term, share in _shares(text, usual_length):
                if share > best.get(term, 0):
                    best[term] = share
        for term, share in best.items():
            sums[term] += weight * share
    # So that having another of the words counts for more than having one of them everywhere.
    impacts = {
        term: math.ceil(MAX_IMPACT * total / (total + _HALF_IMPACT)) for term, total in sums.items()
    }
    for name, impact in _NEIGHBOURS_IMPACT.items():
        impacts |= {pair: impact for text in fields[name] for pair in neighbours_in(text)}
    labels = [*facets, ("status", case.resolution_status), ("kind", case.kind)]
    return impacts | {filter_term(*each): 1 for each in labels if each[0] != CaseFacet.Name.LINK}


def _shares(text: str, usual_length: int) -> Iterator[tuple[str, float]]:
    """BM25's curve: repeats add ever less, and a word of a long text counts for less."""
    counts = count_terms(text)
    damping = 0.5 + 0.5 * counts.total() / usual_length
    counts.update(map(slang_term, slang().names_in(text)))
    return ((term, count / (count + damping)) for term, count in counts.items())


def _fields(case: Case, facets: Sequence[tuple[str, str]]) -> dict[str, list[str]]:
    texts = case.texts.values()
    seen_on = [value for environment in case.seen_on for value in environment.values()]
    return {
        "title": [text.get("title", "") for text in texts],
        "phrasings": case.phrasings,
        "signature": phrases_of(case),
        "codes": [" ".join(value for name, value in facets if name == CaseFacet.Name.CODE)],
        "labels": [" ".join([case.component, *case.tags])],
        "logs": [*examples_of(case), " ".join(seen_on)],
    } | {
        name: [_NOT_PROSE.sub(" ", text.get(name, "")) for text in texts]
        for name in ("symptom", "cause", "resolution")
    }
