"""Keeps a log's errors and warnings: the first few of each, its last, and how many there were."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from kb.reducing.keeping import Need, Quota, Reach, Stretch
from kb.reducing.rows import MARGIN, Batch, finder_of
from kb.reducing.sample import Sample
from kb.reducing.thresholds import FULL_REPEATS, MAX_SPOKEN
from kb.signatures.screening import telling_of_failure, thin_out
from kb.signatures.thresholds import MAX_PLACES, MAX_READ
from kb.signatures.tracebacks import traceback_ends

_FULL = ((Need.SPARE, 80, 40), (Need.AROUND, 12, 16), (Need.NEAR, 4, 12), (Need.ERROR, 0, 0))
_WARNING = ((Need.SPARE, 12, 16), (Need.AROUND, 2, 4), (Need.ERROR, 0, 0))
_REPEAT = ((Need.SPARE, 12, 12), (Need.AROUND, 0, 0))
_OF_A_RANK = ((Need.AROUND, 3, 3), (Need.NEAR, 0, 0))
_IN_A_FLOOD = ((Need.AROUND, 2, 2), (Need.ERROR, 0, 0))
_GRAVE = (b"error", b"exception", b"fatal")
_FRAME = b'", line '


@dataclass
class _Error:
    count: int = 0
    first: list[Stretch] = field(default_factory=list)
    last: list[Stretch] = field(default_factory=list)
    by_speaker: dict[bytes, tuple[Stretch, Stretch]] = field(default_factory=dict)


class ErrorLines:
    """They are chosen as `Log` chooses the lines that it reads closely."""

    def __init__(self, quota: Quota) -> None:
        self._quota = quota
        self._forms: set[bytes] = set()
        self._errors: dict[bytes, _Error] = {}  # by shape
        self._spoken = 0

    def stretches(self) -> Iterator[Stretch]:
        self._thin_out()
        self._quota.spend(self._errors)
        for error in self._errors.values():
            yield from error.first
            yield from error.last
            for pair in error.by_speaker.values():
                yield from pair

    def counts(self) -> dict[int, int]:
        return {
            each.first[0].centre: each.count for each in self._errors.values() if each.count > 1
        }

    def forget_forms(self) -> None:
        self._forms.clear()

    def read(
        self,
        batch: Batch,
        new: Sample,
        speakers: Mapping[int, bytes],
    ) -> None:
        shapes = new.shapes
        telling = set(telling_of_failure(dict.fromkeys(shapes.values())))
        self._forms.update(batch.forms[index] for index, each in shapes.items() if each in telling)
        exceptions = dict(_exceptions(batch))
        self._forms.update(map(batch.forms.__getitem__, exceptions))
        if not (indexes := batch.rows_of(self._forms, only_own=True)):
            return
        shapes = shapes | Sample(batch, set(indexes) - shapes.keys()).shapes
        places = defaultdict(list)
        for index in indexes:
            places[shapes[index]].append(index)
        chosen = {*thin_out(places, self._quota.size), *(places.keys() & self._errors.keys())}
        is_flood = len(places) > self._quota.size and 2 * len(indexes) > len(batch.own)
        for shape in filter(chosen.__contains__, places):
            error = self._errors.setdefault(shape, _Error())
            usual = _IN_A_FLOOD if is_flood else _WARNING if _is_warning(shape) else _FULL
            self._note(error, batch, places[shape], usual, exceptions)
            if speakers:
                self._note_speakers(error, batch, places[shape], speakers)
        if len(self._errors) > 4 * MAX_READ:
            self._thin_out()

    def _note(
        self,
        error: _Error,
        batch: Batch,
        indexes: list[int],
        usual: Reach,
        exceptions: Mapping[int, int],
    ) -> None:
        def full(index: int) -> Reach:
            return (
                ((Need.AROUND, exceptions[index], 16), *_FULL[2:]) if index in exceptions else usual
            )

        error.count += len(indexes)
        for index in indexes[: MAX_PLACES - len(error.first)]:
            reach = full(index) if len(error.first) < FULL_REPEATS else _REPEAT
            error.first.append(Stretch.around(batch, index, reach))
        if error.count > FULL_REPEATS:
            error.last = [Stretch.around(batch, indexes[-1], full(indexes[-1]))]

    def _note_speakers(
        self, error: _Error, batch: Batch, indexes: list[int], speakers: Mapping[int, bytes]
    ) -> None:
        spoken = [(speakers[index], index) for index in indexes if index in speakers]
        firsts = dict(reversed(spoken))
        for speaker, index in dict(spoken).items():
            if speaker in error.by_speaker:
                first = error.by_speaker[speaker][0]
            elif self._spoken < MAX_SPOKEN:
                first = Stretch.around(batch, firsts[speaker], _OF_A_RANK)
                self._spoken += 1
            else:
                continue
            error.by_speaker[speaker] = first, Stretch.around(batch, index, _OF_A_RANK)

    def _thin_out(self) -> None:
        chosen = set(thin_out(self._errors, self._quota.size))
        self._errors = {shape: each for shape, each in self._errors.items() if shape in chosen}


def _is_warning(shape: bytes) -> bool:
    return b"warn" in shape and not any(map(shape.__contains__, _GRAVE))


def _exceptions(batch: Batch) -> Iterator[tuple[int, int]]:
    """The rows that end tracebacks, which need have no word of failure, and their heights."""
    if frames := finder_of(_FRAME).find_matches_as_indexes(batch.data):
        text = batch.data[batch.data.rfind(b"\n", 0, frames[0][1]) + 1 :].decode()
        index, counted = len(batch.rows) - 1 - text.count("\n"), 0
        for start in traceback_ends(text):
            index += text.count("\n", counted, start)
            counted = start
            above = range(index - 1, max(index - MARGIN, -1), -1)
            top = next((each for each in above if b"Traceback (" in batch.rows[each]), index)
            yield index, max(index - top + 4, 12)
