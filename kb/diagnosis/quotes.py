"""Every place at which an answer quotes its logs, to be read or rewritten in one go."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple, TypeVar

from kb.matching import Answer, Evidence, Match
from kb.signatures import ErrorLine
from kb.versions import Statement

_Quoting = TypeVar("_Quoting", Evidence, ErrorLine)


class Quote(NamedTuple):
    file: str
    line: int
    text: str = ""


Rewrite = Callable[[Quote], Quote | None]


def quotes_of(lines: Iterable[Evidence | ErrorLine]) -> list[Quote]:
    return [Quote(each.file, each.line, each.text) for each in lines]


def deciding_quotes(answer: Answer) -> list[Quote]:
    """Those without which the answer would not stand, the weightiest first."""
    causes = [each for each in answer.signature.errors if each.role == "cause"]
    evidence = [each for match in (*answer.matches, *answer.notices) for each in match.evidence]
    return quotes_of([*causes, *evidence])


def rewritten(answer: Answer, rewrite: Rewrite) -> Answer:
    """A quote that `rewrite` gives None for goes, as do the cases not shown. A version stays."""

    def lines(quoting: Iterable[_Quoting]) -> tuple[_Quoting, ...]:
        pairs = ((each, rewrite(Quote(each.file, each.line, each.text))) for each in quoting)
        return tuple(replace(each, **quote._asdict()) for each, quote in pairs if quote)

    def matches(found: Iterable[Match]) -> tuple[Match, ...]:
        return tuple(replace(each, evidence=lines(each.evidence)) for each in found)

    def statement(stated: Statement) -> Statement:
        place = rewrite(Quote(stated.file, stated.line)) if stated.line else None
        return replace(stated, file=place.file, line=place.line) if place else stated

    statements = tuple(map(statement, answer.environment.statements))
    return replace(
        answer,
        matches=matches(answer.matches),
        notices=matches(answer.notices),
        signature=replace(answer.signature, errors=lines(answer.signature.errors)),
        environment=replace(answer.environment, statements=statements),
        unshown=(),
    )
