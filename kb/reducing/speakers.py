"""Keeps each rank's first and last lines in a log that several write."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import compress, count, islice

from kb.reducing.cues import speaker_patterns
from kb.reducing.keeping import Need, Stretch
from kb.reducing.rows import Batch
from kb.reducing.sample import Sample
from kb.reducing.thresholds import MAX_SPEAKERS, SPEAKER_FORMS, SPEAKER_ROWS, SPEAKER_SAMPLE

_REACH = ((Need.AROUND, 1, 1), (Need.ERROR, 0, 0))
_ALONE = ((Need.NEAR, 0, 0),)
_TELLING_NAME = 6  # bytes; "3: " may stand anywhere


class SpeakerLines:
    """A speaker is known by the rule that names it and what that rule reads."""

    def __init__(self) -> None:
        self._forms: defaultdict[re.Pattern[str], set[bytes]] = defaultdict(set)
        self._first: dict[bytes, Stretch] = {}
        self._last: dict[bytes, list[Stretch]] = {}
        self._progress: defaultdict[bytes, dict[bytes, Stretch]] = defaultdict(dict)

    def stretches(self) -> Iterator[Stretch]:
        yield from self._first.values()
        for each in self._last.values():
            yield from each
        for by_form in self._progress.values():
            yield from by_form.values()

    def forget_forms(self) -> None:
        self._forms.clear()

    def read(self, batch: Batch, new: Sample) -> dict[int, bytes]:
        """Who printed each row, where the log has had more than one speaker."""
        rows = new.text.split("\n") if new.indexes else []
        tried = rows[:: 1 + len(rows) // SPEAKER_SAMPLE]
        for pattern in speaker_patterns():
            if pattern in self._forms or any(map(pattern.search, tried)):
                named = compress(new.indexes, map(pattern.search, rows))
                self._forms[pattern].update(map(batch.forms.__getitem__, named))
        speakers: dict[int, bytes] = {}
        for pattern, its_forms in self._forms.items():
            is_alone = len(self._first) <= len(self._forms)
            by_speaker = (is_alone and self._as_sole_writer(pattern, batch)) or _by_speaker(
                pattern, batch, its_forms
            )
            for speaker, rows_of in by_speaker.items():
                self._note(batch, speaker, rows_of)
                if len(by_speaker) > 1 or len(self._first) > len(self._forms):
                    speakers.update({each: speakers.get(each, b"") + speaker for each in rows_of})
        return speakers

    def _as_sole_writer(self, pattern: re.Pattern[str], batch: Batch) -> dict[bytes, list[int]]:
        """Its first and last rows. Counting a name is quicker than reading each row's."""
        forms = self._forms[pattern]
        named = compress(count(), map(forms.__contains__, batch.forms))
        if (first := next(named, None)) is None or not (
            found := pattern.search(batch.rows[first].decode())
        ):
            return {}
        name = found.string[found.start() : found.end() + 1].encode()
        rows = sum(times for form, times in batch.tally.items() if form in forms)
        if len(name) < _TELLING_NAME or batch.data.count(name) != rows:
            return {}
        backwards = compress(
            count(len(batch.rows) - 1, -1), map(forms.__contains__, reversed(batch.forms))
        )
        speaker = _speaker(pattern, found.groups() or (found[0],))
        return {speaker: sorted({first, *islice(backwards, SPEAKER_ROWS)})}

    def _note_progress(self, batch: Batch, speaker: bytes, indexes: list[int]) -> None:
        """How far a rank got is told by its last routine line, which a traceback may follow."""
        forms, known = list(map(batch.forms.__getitem__, indexes)), self._progress[speaker]
        last = dict(zip(forms, indexes, strict=True))
        for form, times in Counter(forms).most_common(SPEAKER_FORMS * 16):
            if form in known or times > 2:
                known[form] = Stretch.around(batch, last[form], _ALONE)
        for form in sorted(known, key=lambda each: known[each].centre)[:-SPEAKER_FORMS]:
            del known[form]

    def _note(self, batch: Batch, speaker: bytes, indexes: list[int]) -> None:
        if speaker not in self._first:
            if len(self._first) >= MAX_SPEAKERS:
                return
            self._first[speaker] = Stretch.around(batch, indexes[0], _REACH)
        self._note_progress(batch, speaker, indexes)
        last = {each.centre: each for each in self._last.get(speaker, ())}
        for index in indexes[-SPEAKER_ROWS:]:
            last[batch.base + index] = Stretch.around(batch, index, _REACH)
        self._last[speaker] = [last[each] for each in sorted(last)[-SPEAKER_ROWS:]]


def _by_speaker(
    pattern: re.Pattern[str], batch: Batch, forms: set[bytes]
) -> dict[bytes, list[int]]:
    if not (indexes := batch.rows_of(forms)):
        return {}
    rows = b"\n".join(map(batch.rows.__getitem__, indexes)).decode().split("\n")
    by_name = defaultdict(list)
    for index, found in zip(indexes, map(pattern.search, rows), strict=True):
        if found:
            by_name[found.groups() or (found[0],)].append(index)
    return {_speaker(pattern, name): rows_of for name, rows_of in by_name.items()}


def _speaker(pattern: re.Pattern[str], name: tuple[str, ...]) -> bytes:
    return f"{id(pattern)}{name}".encode()
