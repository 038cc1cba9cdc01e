"""Who is who: the sources' lines, gathered by the process that printed them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from kb.jobs.attempts import superseded
from kb.jobs.file_numbers import settle_numbers
from kb.jobs.job import State, Worker
from kb.jobs.rank_thresholds import MAX_WORLD, RANKS_ON_A_HOST
from kb.jobs.remarks import REPORTS, SUFFERING, Line, Remark, whole_number
from kb.jobs.sources import Source, subject_of
from kb.jobs.speakers import NOBODY, Speaker


@dataclass(eq=False)
class Process:
    rank: int | None = None
    host: str | None = None
    device: int | None = None
    lines: dict[Source, list[int]] = field(default_factory=dict)
    remarks: list[Remark] = field(default_factory=list)  # its own
    reports: list[Remark] = field(default_factory=list)  # a launcher's, about it
    # How it ended:
    state: State = "missing"
    status: int | None = None  # as its launcher reports it; negative for a signal
    last_word: Line | None = None
    last_progress: Line | None = None
    error: tuple[str, ...] = ()  # what its own error has in common with another printing of it
    is_certain: bool = False  # that this error ended it

    @property
    def worker(self) -> Worker:
        return Worker(self.rank, self.host, self.device)

    @property
    def order(self) -> tuple[bool, int, str, int]:
        device = -1 if self.device is None else self.device
        return self.rank is None, self.rank or 0, self.host or "", device

    def saying(self, *sayings: str) -> list[Remark]:
        return [each for each in self.remarks if each.says in sayings]

    def own(self, fact: str) -> str | None:
        return next((each.facts[fact] for each in self.remarks if fact in each.facts), None)

    def absorb(self, other: "Process") -> None:
        for source, indexes in other.lines.items():
            self.lines[source] = sorted([*self.lines.get(source, ()), *indexes])
        self.remarks += other.remarks
        self.reports += other.reports
        self.host = self.host or other.host
        self.device = other.device if self.device is None else self.device


@dataclass
class Roster:
    workers: list[Process]
    strangers: list[Process]  # processes of which only the ID is known
    unowned: dict[Source, Process]  # the lines of each source that name no process
    size: int | None  # of the job, where a line states it

    @property
    def cancellations(self) -> list[Line]:
        """Where a launcher says that the job was stopped from outside."""
        reports = (each for rest in self.unowned.values() for each in rest.reports)
        return [each.line for each in reports if each.says == "cancelled"]


def take_roster(sources: Sequence[Source]) -> Roster:
    settle_numbers(sources)
    stated = (each.number("size") for source in sources for each in source.remarks)
    size = max((each for each in stated if each and each <= MAX_WORLD), default=None)
    register = _Register(sources, size)
    unowned = {source: register.enter(source) for source in sources}
    found = _latest_on_each_device(list(register.processes.values()))
    _rank_by_groups(found, size)
    workers: dict[object, Process] = {}
    strangers = []
    known_hosts = {each.host for each in found if (each.rank, each.device) != (None, None)}
    ranked = {(p.host, p.device): p.rank for p in found if None not in (p.rank, p.device)}
    for process in sorted(found, key=lambda each: each.rank is None):
        if (process.rank, process.device) == (None, None) and not (
            process.host not in known_hosts | {None} and process.saying(*SUFFERING)
        ):
            strangers.append(process)
            continue
        place = process.host, process.device
        key = ranked.get(place, place) if process.rank is None else process.rank
        if workers.setdefault(key, process) is not process:
            workers[key].absorb(process)
    return Roster(sorted(workers.values(), key=lambda each: each.order), strangers, unowned, size)


class _Register:
    """Local numbers and process IDs hold within a scope: one host, or one launcher's output."""

    def __init__(self, sources: Sequence[Source], size: int | None) -> None:
        self.processes: dict[tuple[object, ...], Process] = {}
        self._scopes = _scopes(sources)
        self._tasks = {each.number("local"): each for each in sources if each.owner is not None}
        self._by_pid: dict[tuple[str, int | None], Speaker] = {}
        offsets: dict[str, set[int]] = defaultdict(set)
        numbers: dict[str, set[int]] = defaultdict(set)
        for source in sources:
            scope = self._scopes[source]
            for rank, local, pid in self._named_in(source):
                if local is not None:
                    numbers[scope].add(local)
                    offsets[scope] |= set() if rank is None else {rank - local}
                known = self._by_pid.get((scope, pid), NOBODY)
                if pid is not None and known.rank is None and (rank, local) != (None, None):
                    self._by_pid[scope, pid] = Speaker(rank, local, pid)
        self._offsets = {scope: min(its) for scope, its in offsets.items() if len(its) == 1}
        every = [number for its in numbers.values() for number in its]
        is_part = (size or 0) > max(RANKS_ON_A_HOST, 2 * max(every, default=0) + 1)
        if len(every) == len(set(every)) and not is_part and set().union(*offsets.values()) <= {0}:
            self._offsets = dict.fromkeys(numbers, 0)
        self._unplaced = {scope for scope, its in offsets.items() if len(its) > 1}

    def enter(self, source: Source) -> Process:
        """Hands out the source's lines, and returns those that are left."""
        rest = Process()
        if source.owner is not None:
            whose = self._find(source, self._owner_of(source)) or rest
            whose.lines[source] = list(source.speakers)
            whose.remarks += source.remarks
            return rest
        found = {s: self._find(source, s) or rest for s in dict.fromkeys(source.speakers.values())}
        reported = {each.line.place for each in source.remarks if each.says in REPORTS}
        for index, speaker in source.speakers.items():
            if index not in reported:
                found[speaker].lines.setdefault(source, []).append(index)
        for remark in source.remarks:
            if remark.says not in REPORTS:
                found.get(source.speakers.get(remark.line.place, NOBODY), rest).remarks += [remark]
                continue
            subject = self._find(source, subject_of(remark)) or self._task(remark) or rest
            subject.reports.append(remark)
            subject.host = subject.host or remark.facts.get("host")
        return rest

    def _task(self, report: Remark) -> Process | None:
        """A scheduler's task is a rank only where its output is that of one process."""
        source = self._tasks.get(report.number("task")) if "task" in report.facts else None
        return self._find(source, self._owner_of(source)) if source else None

    def _named_in(self, source: Source) -> Iterable[Speaker]:
        if source.owner is not None:
            return [self._owner_of(source)]
        reported = (subject_of(each) for each in source.remarks if each.says in REPORTS)
        return dict.fromkeys([*reported, *source.speakers.values()])

    def _owner_of(self, source: Source) -> Speaker:
        owner = source.owner or NOBODY
        return owner._replace(local=source.number("local")) if "local" in source.facts else owner

    def _find(self, source: Source, speaker: Speaker) -> Process | None:
        scope, (rank, local, pid) = self._scopes[source], speaker
        if rank is None and (known := self._by_pid.get((scope, pid))):
            rank, local = known.rank, known.local if local is None else local
        if rank is None and local is not None and scope in self._offsets:
            rank = local + self._offsets[scope]
        device = source.number("device")
        key: tuple[object, ...]
        if rank is not None:
            key = ("rank", rank)
        elif local is not None and scope not in self._unplaced:
            key, device = ("local", scope, local), local if device is None else device
        elif pid is not None:
            key = ("pid", scope, pid)
        elif source.owner is not None and (source.host or device is not None):
            key = ("file", source.name)
        else:
            return None
        process = self.processes.setdefault(key, Process(rank))
        process.host = process.host or source.host or None
        process.device = device if process.device is None else process.device
        return process


def _scopes(sources: Sequence[Source]) -> dict[Source, str]:
    consoles = {s: re.sub(r"\.\w{1,4}$", "", s.name) for s in sources if s.owner is None}
    runs = {s: s.facts["run"] for s in sources if "run" in s.facts}
    scopes = {source: source.host for source in sources}
    for names in (runs, consoles):
        counts = Counter(host for host, _ in {(s.host, name) for s, name in names.items()})
        scopes |= {s: f"{s.host}/{name}" for s, name in names.items() if counts[s.host] > 1}
    return scopes | {source: source.host for source in sources if "pid" in source.facts}


def _latest_on_each_device(processes: list[Process]) -> list[Process]:
    """A folder of device logs also keeps those of earlier runs, and of helper processes."""
    on_device: dict[Worker, dict[Process, list[Source]]] = defaultdict(dict)
    for process in processes:
        device = whole_number(process.own("device") or process.own("logical_device") or "")
        process.device = process.device if device is None else device
        process.host = process.host or process.own("server")
        if process.device is not None and all("pid" in each.facts for each in process.lines):
            on_device[Worker(None, process.host, process.device)][process] = list(process.lines)
    gone = set()
    for rivals in on_device.values():
        members = {each: its for each, its in rivals.items() if each.own("group_rank")}
        stale = superseded(members) | (superseded(rivals) - members.keys())
        first, *others = (each for each in members | rivals if each not in stale)
        for other in others:
            first.absorb(other)
        gone |= {*stale, *others}
    return [each for each in processes if each not in gone]


def _rank_by_groups(processes: Sequence[Process], size: int | None) -> None:
    """A process's rank in the job is its rank in the largest group, if no other has the same."""
    claims = [
        (remark.number("group_size") or 0, process, rank)
        for process in processes
        for remark in reversed(process.saying("identity"))
        if (rank := remark.number("group_rank")) is not None
    ]
    largest = max((group_size for group_size, _, _ in claims), default=0)
    ranks = {process: rank for group_size, process, rank in claims if group_size == largest}
    places = defaultdict(set)
    for process, rank in ranks.items():
        places[rank].add(process if process.device is None else (process.host, process.device))
    if largest >= (size or 0) and all(len(each) == 1 for each in places.values()):
        for process, rank in ranks.items():
            process.rank = rank if process.rank is None else process.rank
