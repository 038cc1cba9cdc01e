"""Closes the inbox entries that the catalogue has come to answer.

It works from the numbers of changes, so it sees an import or the API as it sees the admin,
and costs them nothing.
"""

import time
from dataclasses import dataclass

from django.db import transaction

from kb.curation.background_writes import background_writes
from kb.curation.inbox import latest_change, trim_inbox
from kb.curation.preview import texts_of
from kb.matching import match_log
from kb.matching.trial import Trial
from kb.models import Case, CaseChange, InboxEntry
from kb.signatures import extract_signature
from kb.signatures.log import Log

MAX_SECONDS = 2.0
_FEW_CASES = 20


@dataclass
class _NewCases:
    """The published cases that changed after a given change; if they are few, ready to try."""

    since: int

    def __post_init__(self) -> None:
        changed = CaseChange.objects.filter(number__gt=self.since).values("case_id")
        cases = Case.objects.published().filter(pk__in=changed).order_by()[: _FEW_CASES + 1]
        self._are_many = len(cases) > _FEW_CASES
        self._trials = [Trial(case) for case in cases]
        self.by_fingerprint = {
            extract_signature(text).fingerprint: case for case in cases for text in case.log_texts
        }

    def could_answer(self, text: str) -> bool:
        if self._are_many or not self._trials:
            return self._are_many
        log = Log(text)
        return any(trial.is_sure_of(log) for trial in self._trials)


def close_answered() -> list[InboxEntry]:
    """The commonest come first; what the time does not allow is left for the next call."""
    change, deadline = latest_change(), time.monotonic() + MAX_SECONDS
    unchecked = InboxEntry.objects.waiting().filter(checked_change__lt=change)
    entries = list(unchecked.select_related("case").prefetch_related("logs"))
    new_cases = _NewCases(min((entry.checked_change for entry in entries), default=change))
    answered: dict[InboxEntry, Case] = {}
    checked = []
    for entry in entries:
        if case := _answering_case(entry, new_cases):
            answered[entry] = case
        checked.append(entry.pk)
        if time.monotonic() > deadline:
            break

    def write() -> None:
        for entry, case in answered.items():
            if Case.objects.filter(pk=case.pk).exists():
                unchecked.filter(pk=entry.pk).update(status=InboxEntry.Status.ANSWERED, case=case)
        unchecked.filter(pk__in=checked).update(checked_change=change)
        trim_inbox()

    background_writes.write_later(transaction.atomic(write))
    return list(answered)


def assign_entry(entry_id: int, case: Case) -> None:
    """A curator has said that this is its case: it is closed now, or on publication."""
    is_answered = case.state == Case.State.PUBLISHED
    status = {"status": InboxEntry.Status.ANSWERED} if is_answered else {}
    if entry_id:
        InboxEntry.objects.filter(pk=entry_id).update(case=case, **status)


def _answering_case(entry: InboxEntry, new_cases: _NewCases) -> Case | None:
    texts = texts_of(entry)
    if not entry.logs.all():
        # A masked line may lack what a signature asks for. If this is wrong, the next miss
        # opens the entry again.
        for case in (entry.case, new_cases.by_fingerprint.get(entry.fingerprint)):
            if case and case.state == Case.State.PUBLISHED and _changed_since(case, entry):
                return case
    if not new_cases.could_answer(texts[0]):
        return None
    answers = [match_log(text) for text in texts]
    if any(answer.verdict != "match" for answer in answers):
        return None
    cases = (answer.matches[0].case for answer in answers)
    return next((case for case in cases if _changed_since(case, entry)), None)


def _changed_since(case: Case, entry: InboxEntry) -> bool:
    """A case that was there at the time missed the whole log, or did not help its sender."""
    return CaseChange.objects.filter(case_id=case.pk, number__gt=entry.checked_change).exists()
