"""Reduces the logs of a job, which share one room."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from kb.logs.log_file import LogFile
from kb.packs import Pack, activate, active_packs
from kb.reducing import thresholds
from kb.reducing.file import Reducer
from kb.reducing.keeping import Need, Selection
from kb.reducing.phrases import WatchList
from kb.reducing.rows import blocks_of

Stream = tuple[str, Iterable[str]]  # a log's name, and its text in blocks


class Brief(NamedTuple):
    """What whoever will match the logs needs kept, and can take."""

    watch: WatchList
    room: int = thresholds.ROOM
    packs: Sequence[Pack] | None = None  # whose rules they go by, if not the active ones


def reduced_if_large(logs: Sequence[LogFile], watch: Callable[[], WatchList]) -> Sequence[LogFile]:
    if sum(len(each.text) for each in logs if each.kept is None) <= thresholds.WHOLE:
        return logs
    return reduced(logs, Brief(watch()))


def reduced(logs: Sequence[LogFile], brief: Brief) -> list[LogFile]:
    streams = ((each.name, blocks_of(each.text)) for each in logs if each.kept is None)
    new = iter(_reduced(streams, brief))
    return [next(new) if each.kept is None else each for each in logs]


def reduce_logs(streams: Iterable[Stream], brief: Callable[[], Brief]) -> list[LogFile]:
    """Small logs come back whole, and then `brief` is not called."""
    remaining = iter(streams)
    held: list[tuple[str, list[str]]] = []
    size = 0
    for name, blocks in remaining:
        rest = iter(blocks)
        held.append((name, []))
        for block in rest:
            held[-1][1].append(block)
            if (size := size + len(block)) > thresholds.WHOLE:
                begun = name, chain(held.pop()[1], rest)
                return _reduced(chain(held, [begun], remaining), brief())
    return [LogFile.of("".join(blocks), name) for name, blocks in held]


def _reduced(streams: Iterable[Stream], brief: Brief) -> list[LogFile]:
    if brief.packs is None:
        return _within(streams, brief.watch, brief.room)
    own = active_packs()
    activate(brief.packs)
    try:
        return _within(streams, brief.watch, brief.room)
    finally:
        activate(own)


def _within(streams: Iterable[Stream], watch: WatchList, room: int) -> list[LogFile]:
    selections: list[Selection] = []
    sizes: list[list[int]] = []
    reducer, added = Reducer(watch), 0
    for name, blocks in streams:
        selections.append(reducer.reduce(name, blocks))
        sizes.append(selections[-1].sizes())
        if (added := added + sum(sizes[-1])) > thresholds.ROOM // 2:
            _fit(selections, sizes, room)
            added = 0
    _fit(selections, sizes, room)
    return [each.as_log() for each in selections]


def _fit(selections: list[Selection], sizes: list[list[int]], room: int) -> None:
    """The files with most give way first: the one that differs from the rest may need little."""
    for need in Need:
        own = [each[need] for each in sizes]
        allowed = min(room, thresholds.SPARE_ROOM) if need is Need.SPARE else room
        share = min(_shares(own, allowed), default=allowed)
        for place, size in enumerate(own):
            if size > share:
                selections[place] = selections[place].cut(need, share)
                sizes[place][need] = share
        room -= sum(each[need] for each in sizes)


def _shares(sizes: list[int], room: int) -> Iterator[int]:
    """The most that any may have, if not all can have what they ask."""
    for served, size in enumerate(sorted(sizes)):
        if size > (share := room // (len(sizes) - served)):
            yield share
            return
        room -= size
