"""Keeps each inbox entry answered for just as long as its logs get a sure answer.

A question is answered while a search for it finds a case that is not a weak match.

It works from the numbers of changes, so it sees an import or the API as it sees the admin,
and costs them nothing.
"""

import time
from dataclasses import dataclass, field

from django.db import transaction

from kb.curation.background_writes import background_writes
from kb.curation.inbox import latest_change, trim_inbox
from kb.curation.preview import as_one_text, logs_of
from kb.curation.prompt_writes import prompt_write
from kb.curation.questions import case_answering
from kb.diagnosis import Question, diagnose
from kb.matching.trial import Trial
from kb.models import Case, CaseChange, InboxEntry
from kb.signatures.log import Log

MAX_SECONDS = 2.0
_FEW_CASES = 20
_OPEN, _ANSWERED = InboxEntry.Status.OPEN, InboxEntry.Status.ANSWERED


@dataclass
class Review:
    answered: list[InboxEntry] = field(default_factory=list)
    reopened: list[InboxEntry] = field(default_factory=list)
    unchecked: int = 0  # left for the next review


class _NewCases:
    """The published cases that changed after a given change; if they are few, ready to try."""

    def __init__(self, since: int) -> None:
        changed = CaseChange.objects.filter(number__gt=since).values("case_id")
        cases = Case.objects.published().filter(pk__in=changed).order_by()[: _FEW_CASES + 1]
        self._are_many = len(cases) > _FEW_CASES
        self._trials = [] if self._are_many else [Trial(case) for case in cases]

    def could_answer(self, text: str) -> bool:
        if not self._trials:
            return self._are_many
        log = Log(text)
        return any(trial.is_sure_of(log) for trial in self._trials)


def review_inbox() -> Review:
    """Closes and reopens entries. What the time does not allow is left for the next call."""
    change, deadline = latest_change(), time.monotonic() + MAX_SECONDS
    unchecked = InboxEntry.objects.filter(status__in=[_OPEN, _ANSWERED], checked_change__lt=change)
    entries = list(unchecked.select_related("case").prefetch_related("logs"))
    # An entry that may be wrongly out of sight comes first, and then the commonest.
    entries.sort(key=lambda entry: not _is_in_doubt(entry))
    new_cases = _NewCases(min((entry.checked_change for entry in entries), default=change))
    outcomes: dict[InboxEntry, Case | None] = {}
    for entry in entries:
        outcomes[entry] = _answer_now(entry, new_cases)
        if time.monotonic() > deadline:
            break
    review = Review(unchecked=len(entries) - len(outcomes))
    changed = {entry: case for entry, case in outcomes.items() if _is_news(entry, case)}
    if changed:
        with prompt_write():
            for entry, case in changed.items():
                if _store(entry, case, change) and (not case or entry.status == _OPEN):
                    (review.answered if case else review.reopened).append(entry)
    as_before = [entry.pk for entry in outcomes if entry not in changed]

    @transaction.atomic
    def tidy() -> None:
        unchecked.filter(pk__in=as_before).update(checked_change=change)
        trim_inbox()

    background_writes.write_later(tidy)
    return review


def assign_entry(entry_id: int, case: Case) -> None:
    """A curator has said that this is its case. It is closed only if its logs bear that out."""
    entry = InboxEntry.objects.filter(pk=entry_id).first()
    if entry is None:
        return
    change = latest_change()
    if case.state == Case.State.PUBLISHED and (answering := _sure_cases(entry)):
        _store(entry, case if case in answering else answering[0], change)
    elif entry.status != _ANSWERED:
        InboxEntry.objects.filter(pk=entry_id).update(case=case)


def _is_news(entry: InboxEntry, answer: Case | None) -> bool:
    if entry.status == _ANSWERED:
        return answer is None or answer != entry.case
    return answer is not None


def _is_in_doubt(entry: InboxEntry) -> bool:
    return entry.status == _ANSWERED and (not entry.case or _changed_since(entry.case, entry))


def _answer_now(entry: InboxEntry, new_cases: _NewCases) -> Case | None:
    if entry.is_question:
        is_settled = entry.status == _ANSWERED and not _is_in_doubt(entry)
    else:
        text = as_one_text(logs_of(entry)[0])
        is_settled = not _is_in_doubt(entry) and not new_cases.could_answer(text)
    if is_settled:
        return entry.case if entry.status == _ANSWERED else None
    cases = _sure_cases(entry)
    if entry.status == _ANSWERED:
        return entry.case if entry.case in cases else next(iter(cases), None)
    return next((case for case in cases if _changed_since(case, entry)), None)


def _sure_cases(entry: InboxEntry) -> list[Case]:
    """What a reader would get for each of its logs, or nothing if one has no sure answer."""
    if entry.is_question:
        return list(filter(None, [case_answering(entry.cause)]))
    cases = []
    for logs in logs_of(entry):
        if not (answer := diagnose(Question(files=logs)).answer).is_known:
            return []
        cases.append(answer.matches[0].case)
    return [] if _proves_nothing(entry, cases[0]) else cases


def _proves_nothing(entry: InboxEntry, case: Case) -> bool:
    """A masked line is like itself as an example, though the log's values may not be."""
    has_phrases = case.signature.get("all") or case.signature.get("any")
    is_masked = "*" in entry.cause and not entry.logs.all()
    return is_masked and not has_phrases and entry.cause in case.log_texts


def _changed_since(case: Case, entry: InboxEntry) -> bool:
    """A case that was there at the time missed the whole log, or did not help its sender."""
    return CaseChange.objects.filter(case_id=case.pk, number__gt=entry.checked_change).exists()


def _store(entry: InboxEntry, case: Case | None, change: int) -> bool:
    """Not if a reader or a curator has touched the entry, or the case has gone, meanwhile."""
    as_read = InboxEntry.objects.filter(pk=entry.pk, status=entry.status, last_seen=entry.last_seen)
    if case is None:
        return bool(as_read.update(status=_OPEN, checked_change=change))
    return Case.objects.filter(pk=case.pk).exists() and bool(
        as_read.update(status=_ANSWERED, case=case, checked_change=change)
    )
