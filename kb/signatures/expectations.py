"""Which clauses of a case's examples identify it, and which words in them may vary."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, pairwise
from typing import NamedTuple

from kb.signatures import profile_thresholds as thresholds
from kb.signatures.clauses import Clause, Specificity, read_clauses
from kb.signatures.emphasis import Emphasis
from kb.signatures.findings import choose_cause, gather_findings
from kb.signatures.log import Log
from kb.signatures.messages import Message, Severity
from kb.signatures.terms import FILLER, PLAIN, Term


@dataclass(frozen=True)
class Expected:
    """One clause of a case's example."""

    text: str
    stems: list[str]
    weights: list[float]  # how much it hurts that a log lacks each stem
    distinctiveness: list[float]  # how much it says that a log has it, in plain words
    required_words: dict[str, str]  # by stem, what must stand there; `*part` is part of a word
    numbers: list[str]  # those of its numbers that the title names
    varying: int  # names that the case's own examples show to be parameters
    importance: float  # 1 for the clause that title and symptom point to
    is_specific: bool
    is_aside: bool  # a warning or a frame beside the error, which alone is not this failure
    is_quoted: bool  # the example has it in a payload, so a log may too
    message: int  # equal for the clauses of one message


class _Scored(NamedTuple):
    clause: Clause
    score: float  # how likely it is the one that the case is about
    is_aside: bool
    message: int
    is_quoted: bool = False


def expectations(examples: Sequence[Log], emphasis: Emphasis) -> list[Expected]:
    numbers = count()
    scored = [list(_scored_clauses(log, emphasis, numbers)) for log in examples]
    quoted = [
        clause
        for text in emphasis.quotes
        for clause in read_clauses(text)
        if clause.specificity is Specificity.SPECIFIC
        and len(clause.terms) >= thresholds.MIN_QUOTE_TERMS
    ]
    found: list[Expected] = []
    for own in scored:
        others = [each.clause for other in scored if other is not own for each in other]
        best = max((each.score for each in own), default=1)
        for each in own:
            floor = thresholds.DECISIVE if _is_cited(each.clause, quoted, emphasis) else 0
            found.append(_expected(each, max(each.score / best, floor), emphasis, others))
    # A symptom may quote a message that the example was cut before.
    for clause in quoted if examples else ():
        if not any(len(clause.stems - {*each.stems}) < 2 for each in found):
            unseen = _Scored(clause, 0, False, next(numbers))
            found.append(_expected(unseen, thresholds.DECISIVE, emphasis, []))
    distinct: dict[tuple[str, ...], Expected] = {}
    for expected in sorted(found, key=lambda each: -each.importance):
        distinct.setdefault(tuple(expected.stems), expected)
    return list(distinct.values())[: thresholds.MAX_EXPECTED + 2 * len(examples)]


def _is_cited(clause: Clause, quoted: list[Clause], emphasis: Emphasis) -> bool:
    """Whether title or symptom repeat it, though another clause may have more of their words."""
    return clause.specificity is Specificity.SPECIFIC and (
        emphasis.title_repeats(clause.terms)
        or any(each.stems <= clause.stems and each.substance >= 2 for each in quoted)
    )


def _scored_clauses(log: Log, emphasis: Emphasis, numbers: Iterator[int]) -> Iterator[_Scored]:
    finding = choose_cause(gather_findings([log]))
    cause = finding.message if finding else None
    for message in [*log.complaints, *_unmarked(log, emphasis, cause)]:
        is_aside = cause is not None and message.severity in (Severity.WARNING, Severity.STACK)
        telling = [each for each in message.clauses if each.specificity is not Specificity.WRAPPER]
        number, is_quoted = next(numbers), bool(log.payloads(message.index))
        for position, clause in enumerate(telling):
            score = _named_weight(clause, emphasis) + thresholds.BASE_SCORE
            if message is cause and not message.is_crash:  # there the stack is what tells
                score += min(clause.substance, thresholds.CAUSE_BONUS) / (1 + position)
            elif cause and message.severity <= Severity.WARNING:
                score *= thresholds.ASIDE_FACTOR
            if min(clause.specificity, message.specificity) is not Specificity.SPECIFIC:
                score *= thresholds.RELAY_FACTOR
            yield _Scored(clause, score, is_aside, number, is_quoted)


def _unmarked(log: Log, emphasis: Emphasis, cause: Message | None) -> Iterator[Message]:
    """Lines with no sign of failure, where the case quotes them or has nothing else."""
    has_crashed = cause is not None and cause.is_crash
    is_all_there_is = not log.complaints and len(log) <= thresholds.WHOLE_EXAMPLE_LINES
    for index in range(min(len(log), thresholds.MAX_QUIET_LINES)):
        for message in log.messages_on(index):
            if message.severity is Severity.QUIET:
                if is_all_there_is or any(
                    _named_weight(each, emphasis) >= thresholds.QUIET_SHARE * each.substance + 1
                    for each in message.clauses
                ):
                    yield message
            elif message.severity is Severity.STACK and has_crashed:
                yield message


def _named_weight(clause: Clause, emphasis: Emphasis) -> float:
    named = {term.stem: term.weight * (emphasis.of(term) - 1) for term in clause.terms}
    # Neighbours that are both named were quoted, and not met by chance.
    runs = sum(thresholds.RUN_BONUS for a, b in pairwise(named) if named[a] and named[b])
    return sum(named.values()) + runs


def _named_numbers(clause: Clause, emphasis: Emphasis) -> list[str]:
    return sorted(
        number
        for number in clause.numbers & emphasis.numbers
        if len(number) >= thresholds.NAMED_NUMBER_DIGITS
    )


def _expected(
    scored: _Scored, importance: float, emphasis: Emphasis, others: list[Clause]
) -> Expected:
    clause = scored.clause
    varying = _varying(clause, others)
    is_specific = clause.specificity is Specificity.SPECIFIC
    is_bare_relay = not is_specific and _named_weight(clause, emphasis) < thresholds.BARE_RELAY
    weights, distinctiveness, required_words = [], [], {}
    for position, term in enumerate(clause.terms):
        factor = emphasis.of(term)
        # "CheckHaveDevice:" before a message is the function that printed it.
        is_speaker = position == 0 and factor == 1 and f"{term.word}:" in clause.text.lower()
        if term.stem in varying or (is_speaker and not term.word.endswith(".so")):
            weights.append(FILLER)
        elif factor > 1:
            weights.append(term.weight * factor)
        else:
            weights.append(thresholds.OPEN_NAME if term.weight > PLAIN else term.weight)
        # A relay is worded alike for every failure, but for what the case names in it.
        distinctiveness.append(term.weight if is_specific or factor > 1 else FILLER)
        if term.stem not in varying and (word := _required_word(term, is_bare_relay, emphasis)):
            required_words[term.stem] = word
    return Expected(
        text=clause.text[:300],
        stems=[term.stem for term in clause.terms],
        weights=weights,
        distinctiveness=distinctiveness,
        required_words=required_words,
        numbers=[each for each in _named_numbers(clause, emphasis) if each not in varying],
        varying=len({term.stem for term in clause.terms if term.is_name} & varying)
        + clause.text.count("…"),
        importance=round(importance, 2),
        is_specific=is_specific,
        is_aside=scored.is_aside,
        is_quoted=scored.is_quoted,
        message=scored.message,
    )


def _required_word(term: Term, is_bare_relay: bool, emphasis: Emphasis) -> str:
    if term.word in emphasis.title_names or term.is_reason:
        return term.word
    if not term.is_name:
        return ""
    # A relay says nothing but its code.
    if term.word in emphasis.words or (is_bare_relay and term.word[0].isdigit()):
        return term.word
    return next((f"*{part}" for part in emphasis.parts_named(term)), "")


def _varying(clause: Clause, others: list[Clause]) -> frozenset[str]:
    """What another example of the case has otherwise in the same sentence: a parameter."""
    frame = {term.stem for term in clause.terms if not term.is_name or term.is_reason}
    varying: set[str] = set()
    for other in others:
        enough = thresholds.SAME_FRAME * len(frame)
        # A much longer sentence may hold all these words and be another one.
        if frame and len(frame & other.stems) >= enough > len(other.stems) / 2.5 - 1:
            varying |= (clause.stems - other.stems) | (clause.numbers - other.numbers)
    return frozenset(varying)
