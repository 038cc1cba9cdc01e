"""Keeps the lines that state a version, and those that the rules for jobs may read."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from kb.reducing.cues import job_cues
from kb.reducing.keeping import Need, Quota, Stretch
from kb.reducing.rows import Batch
from kb.reducing.sample import Sample
from kb.reducing.thresholds import (
    MAX_REMARKS,
    MAX_RESTATEMENTS,
    MAX_STATEMENTS,
    REMARK_ENDS,
)
from kb.signatures.screening import thin_out
from kb.versions import read_environment

_STATEMENT = ((Need.AROUND, 12, 4), (Need.ERROR, 3, 3))
_AT_AN_END = ((Need.AROUND, 3, 3), (Need.NEAR, 0, 0))
_ALONE = ((Need.NEAR, 0, 0),)
_BETWEEN = ((Need.AROUND, 0, 0),)


class VersionLines:
    def __init__(self) -> None:
        self._kept: dict[tuple[str, str, int], Stretch] = {}
        self._stated: dict[bytes, list[bytes]] = {}  # by form: its versions, and rows that had none

    def stretches(self) -> Iterable[Stretch]:
        return self._kept.values()

    def read(self, batch: Batch, new: Sample) -> None:
        self._read(batch, new)
        open_forms = {form for form, known in self._stated.items() if len(known) < MAX_RESTATEMENTS}
        others = []
        for index in batch.rows_of(open_forms):
            known, row = self._stated[batch.forms[index]], batch.rows[index]
            if len(known) < MAX_RESTATEMENTS and not any(map(row.__contains__, known)):
                known.append(row)
                others.append(index)
        self._read(batch, Sample(batch, others, reach=2))

    def _read(self, batch: Batch, sample: Sample) -> None:
        for each in read_environment(sample.text).statements if sample.indexes else ():
            index, key = (
                sample.indexes[each.line - 1],
                (each.component, each.version, each.strength),
            )
            if key not in self._kept and len(self._kept) < MAX_STATEMENTS:
                self._kept[key] = Stretch.around(batch, index, _STATEMENT)
                self._stated.setdefault(batch.forms[index], []).append(each.version.encode())


@dataclass
class _Remark:
    count: int = 0
    first: list[Stretch] = field(default_factory=list)
    last: deque[Stretch] = field(default_factory=lambda: deque(maxlen=REMARK_ENDS))
    between: list[Stretch] = field(default_factory=list)
    by_speaker: dict[bytes, Stretch] = field(default_factory=dict)


class RemarkLines:
    """All the rows of a form with a cue; of a form that floods the log, the first and the last."""

    def __init__(self, quota: Quota) -> None:
        self._quota = quota
        self._remarks: dict[bytes, _Remark] = {}
        self._held = 0

    def stretches(self) -> Iterator[Stretch]:
        self._quota.spend(self._remarks)
        for remark in self._remarks.values():
            yield from (*remark.first, *remark.between, *remark.last, *remark.by_speaker.values())

    def read(self, batch: Batch, new: Sample, speakers: Mapping[int, bytes]) -> None:
        cued = {batch.forms[index] for _cue, index in new.hits(job_cues(), new.folded)}
        places = defaultdict(list)
        for index in batch.rows_of(cued | self._remarks.keys(), only_own=True):
            places[batch.forms[index]].append(index)
        most = self._quota.size
        for form in dict.fromkeys([*thin_out(places, most), *filter(self._remarks.get, places)]):
            self._note(self._remarks.setdefault(form, _Remark()), batch, places[form], speakers)
        # The rest stand in the margin, and are not new when the next batch has them.
        self._remarks |= {form: _Remark() for form in cued - places.keys() - self._remarks.keys()}
        if len(self._remarks) > 4 * most:
            self._remarks = {form: self._remarks[form] for form in thin_out(self._remarks, most)}

    def _note(
        self, remark: _Remark, batch: Batch, indexes: list[int], speakers: Mapping[int, bytes]
    ) -> None:
        remark.count += len(indexes)
        room = REMARK_ENDS - len(remark.first)
        remark.first += [
            Stretch.around(batch, each, _AT_AN_END if each == indexes[0] else _ALONE)
            for each in indexes[:room]
        ]
        rest = indexes[room:]
        remark.last += [
            Stretch.around(batch, each, _AT_AN_END if each == rest[-1] else _ALONE)
            for each in rest[-REMARK_ENDS:]
        ]
        if remark.count > MAX_REMARKS or self._held > 16 * MAX_REMARKS:
            remark.between.clear()
        else:
            remark.between += [Stretch.around(batch, each, _BETWEEN) for each in rest]
            self._held += len(rest)
        for speaker, index in {speakers[at]: at for at in rest if at in speakers}.items():
            if speaker in remark.by_speaker or self._held <= 32 * MAX_REMARKS:
                self._held += speaker not in remark.by_speaker
                remark.by_speaker[speaker] = Stretch.around(batch, index, _ALONE)
