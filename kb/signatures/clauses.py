"""A message as clauses of weighed terms: the unit in which two logs are compared."""

import re
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise

from propcache import cached_property

from kb.signatures.masks import mask_message
from kb.signatures.terms import STOCK, Term, join_reasons, read_terms
from kb.signatures.wrappers import RELAY, RETURN, WRAPPER

MAX_TERMS = 60
MAX_CLAUSES = 12
MIN_SUBSTANCE = 0.75  # "Error", "call failed" and the like say nothing


_CLAUSE_BREAK = re.compile(
    # "failed. Then", "fail! Unsupported", "；请确认", "errorStr: The", ".Reason: The"
    r"[.!?;。；！？:：](?:(?<=[.!?])(?<!\b[A-Za-z]\.)(?<!\.\.\.)(?:\s+|(?=[A-Z][a-z]+:))|(?<=;)\s"
    r"|(?<=[。；！？])|(?<=errorStr.)|(?<=\bReason.)|(?<=\bdetail.)"
    r"|(?<=errmsg.)|(?<=Status Message.)"
    # "export failed without fallback: Could not load", but not "ValueError: Could not load"
    r"|(?<=[a-z]:)(?<!Error:)(?<!Exception:)(?<!Warning:) (?=[A-Z][a-z]{2,12} [a-z]{2,12} \w))"
)


_INTRODUCER = re.compile(r"\b(?:errorStr|Reason|detail|errmsg|Status Message)$")


class Specificity(IntEnum):
    """How much a clause tells of the cause."""

    WRAPPER = 0
    RELAY = 1
    RETURN = 2
    SPECIFIC = 3


@dataclass(frozen=True)
class Clause:
    text: str  # masked
    terms: tuple[Term, ...]
    numbers: frozenset[str]
    specificity: Specificity

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(term.stem for term in self.terms)

    @cached_property
    def words(self) -> frozenset[str]:
        return self.numbers.union(term.word for term in self.terms)

    @cached_property
    def pairs(self) -> frozenset[tuple[str, str]]:
        return frozenset(pairwise(term.stem for term in self.terms))

    @cached_property
    def substance(self) -> float:
        return sum({term.stem: term.weight for term in self.terms}.values())


def read_clauses(message: str) -> list[Clause]:
    return [clause for clause in map(_clause, split_clauses(message)) if clause is not None]


def split_clauses(message: str) -> list[str]:
    parts = _CLAUSE_BREAK.split(mask_message(message), MAX_CLAUSES)[:MAX_CLAUSES]
    return [_INTRODUCER.sub("", part.strip()) for part in parts]


def unwrapped(terms: list[Term]) -> list[Term]:
    wrapped = {place for span in WRAPPER.spans([term.word for term in terms]) for place in span}
    return [term for place, term in enumerate(terms) if place not in wrapped]


def _clause(text: str) -> Clause | None:
    terms, numbers = read_terms(text[:600])
    if not terms:
        return None
    words = [term.word for term in terms]
    rest = unwrapped(terms)
    kept = join_reasons(rest)
    if len(rest) < len(terms) and all(term.weight <= STOCK for term in kept):
        specificity = Specificity.WRAPPER
    elif RELAY.occur_in(words):
        specificity = Specificity.RELAY
    elif RETURN.occur_in(words):
        specificity = Specificity.RETURN
    elif sum(term.weight for term in kept) < MIN_SUBSTANCE:
        specificity = Specificity.WRAPPER
    else:
        specificity = Specificity.SPECIFIC
    shown = terms if specificity is Specificity.WRAPPER else kept
    return Clause(" ".join(text.split()), tuple(shown[:MAX_TERMS]), frozenset(numbers), specificity)
