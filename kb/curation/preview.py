"""What a case would do if it were published as it stands."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from kb.logs.redaction import redact
from kb.markup import linked_slugs
from kb.matching import Match, match_log
from kb.matching.trial import Trial, examples_taken, publication_problems
from kb.models import Case, InboxEntry
from kb.signatures.log import Log

MAX_LISTED = 20


@dataclass(frozen=True)
class ExampleResult:
    own: Match | None  # this case in the answer to its example
    ahead: Case | None  # another case that is sure and comes first

    @property
    def is_sure(self) -> bool:
        return self.own is not None and self.own.confidence == "sure"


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


def texts_of(entry: InboxEntry) -> list[str]:
    """What is known of its logs: those that were sent, or else the masked cause line."""
    return [log.excerpt for log in entry.logs.all()] or [entry.cause]


def _try_example(case: Case, text: str) -> ExampleResult:
    answer = match_log(text, trial=case)
    own = next((each for each in (*answer.matches, *answer.notices) if each.case is case), None)
    first = answer.matches[0].case if answer.verdict == "match" else case
    return ExampleResult(own, None if first is case else first)


def _displaces(case: Case, text: str) -> bool:
    """Also true of a tie, which leaves neither case sure."""
    result = _try_example(case, text)
    return result.own is not None and result.ahead is None


def _comes_first(case: Case, text: str) -> bool:
    result = _try_example(case, text)
    return result.is_sure and result.ahead is None


def _waiting_answered(case: Case) -> list[InboxEntry]:
    trial = Trial(case)
    answered = []
    for entry in InboxEntry.objects.waiting().prefetch_related("logs"):
        texts = texts_of(entry)
        if trial.is_sure_of(Log(texts[0])) and _comes_first(case, texts[0]):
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
