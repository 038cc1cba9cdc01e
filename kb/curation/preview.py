"""What a case would do if it were published as it stands."""

from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from django.utils.translation import gettext as _

from kb.diagnosis.excerpt import Excerpt
from kb.intake import LogFile
from kb.logs.redaction import redact
from kb.markup import linked_slugs
from kb.matching import Answer, Evidence, Match, Rejection, describe_reason, match_log
from kb.matching.trial import Trial, examples_taken, publication_problems
from kb.models import Case, InboxEntry
from kb.signatures.explaining import RuleHit, rules_on_line
from kb.signatures.log import Log

MAX_LISTED = 20
_MAX_REJECTED = 5  # the closest; the rest share a word or two with the example


@dataclass(frozen=True)
class Contender:
    """A case that was considered for an example, and what became of it."""

    case: Case
    is_own: bool
    confidence: str  # "sure", "possible", or "" for one that is not shown
    reasons: list[str]
    evidence: Evidence | None
    missing: tuple[str, ...]


@dataclass(frozen=True)
class ReadLine:
    number: int
    text: str
    rules: list[RuleHit]


@dataclass(frozen=True)
class ExampleResult:
    case: Case
    text: str
    answer: Answer
    own: Match | None  # this case in the answer to its example
    ahead: Case | None  # another case that is sure and comes first

    @property
    def is_sure(self) -> bool:
        return self.own is not None and self.own.confidence == "sure"

    @cached_property
    def contenders(self) -> list[Contender]:
        rejected = (
            each
            for place, each in enumerate(self.answer.rejected)
            if place < _MAX_REJECTED or each.case is self.case
        )
        considered = (*self.answer.matches, *self.answer.notices)
        return [_contender(each, self.case) for each in considered] + [
            _contender(each, self.case) for each in rejected
        ]

    @property
    def own_contender(self) -> Contender | None:
        return next((each for each in self.contenders if each.is_own), None)

    @cached_property
    def lines(self) -> list[ReadLine]:
        """Of a long example: those that the answer rests on, then the last ones."""
        lines = self.text.split("\n")
        quoted = [each.evidence.line for each in self.contenders if each.evidence]
        errors = [each.line for each in self.answer.signature.errors]
        wanted = dict.fromkeys([*quoted, *errors, *range(len(lines), 0, -1)])
        numbers = sorted(islice((each for each in wanted if lines[each - 1].strip()), MAX_LISTED))
        return [ReadLine(each, lines[each - 1], rules_on_line(lines[each - 1])) for each in numbers]

    @property
    def more_lines(self) -> int:
        return sum(bool(line.strip()) for line in self.text.split("\n")) - len(self.lines)


@dataclass(frozen=True)
class TakenExample:
    case: Case
    is_displaced: bool  # it would no longer be the sure, first answer to its own example


@dataclass(frozen=True)
class Preview:
    problems: list[str]  # each stops publication
    advice: list[str]
    has_secrets: bool
    examples: list[ExampleResult]
    taken: list[TakenExample]
    more_taken: int
    answered: list[InboxEntry]


def preview_case(case: Case) -> Preview:
    taken = examples_taken(case) if case.signature or case.logs else []
    return Preview(
        problems=publication_problems(case),
        advice=_advice(case),
        has_secrets=any(redact(text) != text for text in case.log_texts),
        examples=[_try_example(case, text) for text in case.log_texts],
        taken=[
            TakenExample(other, any(_displaces(case, text) for text in other.log_texts))
            for other in taken[:MAX_LISTED]
        ],
        more_taken=len(taken[MAX_LISTED:]),
        answered=_waiting_answered(case),
    )


def logs_of(entry: InboxEntry) -> list[list[LogFile]]:
    """What is known of its logs: the files of each that was sent, or else the masked cause line."""
    sent = [Excerpt.parse(log.excerpt).logs for log in entry.logs.all()]
    return sent or [[LogFile(entry.cause)]]


def as_one_text(logs: list[LogFile]) -> str:
    return "\n\n".join(each.text for each in logs)


def _try_example(case: Case, text: str) -> ExampleResult:
    answer = match_log(text, trial=case)
    own = next((each for each in (*answer.matches, *answer.notices) if each.case is case), None)
    first = answer.matches[0].case if answer.verdict == "match" else case
    return ExampleResult(case, text, answer, own, None if first is case else first)


def _contender(considered: Match | Rejection, own: Case) -> Contender:
    return Contender(
        case=considered.case,
        is_own=considered.case is own,
        confidence=considered.confidence if isinstance(considered, Match) else "",
        reasons=list(map(describe_reason, considered.reasons)),
        evidence=next(iter(considered.evidence), None),
        missing=considered.missing,
    )


def _displaces(case: Case, text: str) -> bool:
    """Also true of a tie, which leaves neither case sure."""
    result = _try_example(case, text)
    return result.own is not None and result.ahead is None


def _comes_first(case: Case, logs: list[LogFile]) -> bool:
    answer = match_log(logs, trial=case)
    return answer.verdict == "match" and answer.matches[0].case is case


def _waiting_answered(case: Case) -> list[InboxEntry]:
    trial = Trial(case)
    answered = []
    for entry in (
        InboxEntry.objects.waiting().filter(kind=InboxEntry.Kind.LOG).prefetch_related("logs")
    ):
        sent = logs_of(entry)
        is_near = trial.is_sure_of(Log(as_one_text(sent[0])))
        if is_near and all(_comes_first(case, logs) for logs in sent):
            answered.append(entry)
            if len(answered) == MAX_LISTED:
                break
    return answered


def _advice(case: Case) -> list[str]:
    advice = []
    has_criteria = case.signature.get("all") or case.signature.get("any")
    if not case.logs and has_criteria:
        advice.append(_("Add an example log, so that the signature is tested."))
    elif not case.logs:
        advice.append(_("With no signature and no example, readers find this case by words only."))
    if case.resolution and case.resolution_status == Case.ResolutionStatus.UNRESOLVED:
        advice.append(_("A resolution is written, but the fix status says that none is known."))
    prose = "\n".join(text for fields in case.texts.values() for text in fields.values())
    links = dict.fromkeys([*case.related, *linked_slugs(prose)])
    if unknown := [slug for slug in links if not Case.objects.named(slug)]:
        advice.append(_("No case has the slug %s.") % ", ".join(unknown))
    return advice
