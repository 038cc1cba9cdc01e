"""Reduces one log.

A row's form is its text without digits. Most rows of a large log are of a few forms, which are told
apart at memory speed; only the first row of each, and the rows of telling forms, are read.
"""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, count, filterfalse

from kb.reducing.errors import ErrorLines
from kb.reducing.keeping import Need, Quota, Selection, Stretch
from kb.reducing.phrases import PhraseLines, WatchList
from kb.reducing.remarks import RemarkLines, VersionLines
from kb.reducing.rows import MARGIN, Batch, batches
from kb.reducing.sample import Sample
from kb.reducing.speakers import SpeakerLines
from kb.reducing.thresholds import MAX_FORMS, MAX_FORMS_BYTES, MAX_RECURRING, MAX_REMARK_FORMS
from kb.signatures.thresholds import MAX_READ

_HEAD = ((Need.SPARE, 0, 100), (Need.NEAR, 0, 10))
_TAIL = ((Need.SPARE, MARGIN, 0), (Need.AROUND, 60, 0), (Need.NEAR, 20, 0), (Need.ENDING, 4, 0))
_FIRST_OF_FORM = ((Need.SPARE, 1, 1),)
_LAST_OF_FORM = ((Need.AROUND, 0, 0),)
_FORM_COST = 100  # bytes that Python needs beside each


class Reducer:
    """For the logs of one job."""

    def __init__(self, watch: WatchList) -> None:
        self._watch = watch
        self._quotas = Quota(MAX_READ), Quota(MAX_FORMS), Quota(MAX_REMARK_FORMS)

    def reduce(self, name: str, blocks: Iterable[str]) -> Selection:
        line_ends: set[str] = set()

        def noticed(block: str) -> str:
            if "\n" not in line_ends:
                line_ends.update(filter(block.__contains__, "\n\r"))
            return block

        file = _File(self._watch, *self._quotas)
        for batch in batches(map(noticed, blocks)):
            file.read(batch)
        selection = file.selection(name)
        if line_ends == {"\r"}:  # as `LogFile.of` has it, they then end its lines
            numbers = [each + 1 for each in selection.positions]
            return replace(selection, numbers=numbers, length=max(numbers, default=1))
        return selection


class _File:
    def __init__(self, watch: WatchList, errors: Quota, forms: Quota, remarks: Quota) -> None:
        self._phrases, self._errors = PhraseLines(watch), ErrorLines(errors)
        self._quota, self._most_forms = forms, forms.size
        self._speakers, self._versions, self._remarks = (
            SpeakerLines(),
            VersionLines(),
            RemarkLines(remarks),
        )
        self._known: set[bytes] = set()
        self._known_bytes = 0
        self._firsts: list[Stretch] = []
        self._lasts: dict[bytes, Stretch] = {}
        self._ends: dict[str, Stretch] = {}

    def read(self, batch: Batch) -> None:
        if not batch.own:
            return
        if self._known_bytes > MAX_FORMS_BYTES:
            self._known, self._known_bytes = set(), 0
            for each in (self._phrases, self._errors, self._speakers):
                each.forget_forms()
        new = Sample(batch, self._new_rows(batch), reach=2)
        self._phrases.read(batch, new)
        self._versions.read(batch, new)
        speakers = self._speakers.read(batch, new)
        self._errors.read(batch, new, speakers)
        self._remarks.read(batch, new, speakers)
        self._note_ends(batch)

    def selection(self, name: str) -> Selection:
        keepers = self._phrases, self._errors, self._speakers, self._versions, self._remarks
        stretches = [
            *chain.from_iterable(each.stretches() for each in keepers),
            *self._firsts,
            *self._lasts.values(),
            *self._ends.values(),
        ]
        length = max((each.numbers[-1] for each in stretches), default=1)
        return Selection.of(name, length, stretches, self._errors.counts())

    def _new_rows(self, batch: Batch) -> list[int]:
        """The first of each form that the log has not had."""
        forms = batch.forms
        new = list(filterfalse(self._known.__contains__, batch.tally))
        indexes, index = [], 0
        for form in new:  # they are in the order of their first rows
            indexes.append(index := forms.index(form, index))
        # Where most rows are of a form of their own, only those at the end are worth a look.
        start = 0 if len(batch.tally) <= MAX_RECURRING else max(0, len(forms) - MAX_FORMS)
        for form, index in dict(zip(forms[start:], count(start), strict=False)).items():
            if batch.tally[form] > 1 and (form in self._lasts or len(self._lasts) < MAX_RECURRING):
                self._lasts[form] = Stretch.around(batch, index, _LAST_OF_FORM)
        self._known.update(new)
        self._quota.spend(new[:MAX_FORMS])
        self._known_bytes += sum(map(len, new)) + _FORM_COST * len(new)
        for index in indexes[: self._most_forms - len(self._firsts)]:
            self._firsts.append(Stretch.around(batch, index, _FIRST_OF_FORM))
        return indexes

    def _note_ends(self, batch: Batch) -> None:
        filled = (index for index in reversed(batch.own) if batch.rows[index].strip())
        if (last := next(filled, None)) is not None:
            self._ends.setdefault("head", Stretch.around(batch, batch.own.start, _HEAD))
            self._ends["tail"] = Stretch.around(batch, last, _TAIL)
