"""What is known of a job as a whole."""

from dataclasses import dataclass
from typing import Literal

Outcome = Literal["failed", "completed", "unknown"]
Blame = Literal[
    "own_error",
    "killed",  # by a signal or the kernel, with no error of its own
    "stopped",  # it fell silent or behind while the others waited
    "left",  # it ended, without an error, while the others went on
    "never_joined",
    "mismatch",  # it ran another operation than the rest
    "cycle",  # it is one of several that wait for each other
]
State = Literal[
    "failed",  # with an error of its own
    "killed",
    "silent",  # its log just ends
    "missing",  # its log, or the part that would hold its errors, is not here
    "timed_out",
    "disconnected",
    "terminated",  # by the launcher, after another had failed
    "completed",
    "unknown",
]


@dataclass(frozen=True)
class Evidence:
    """A quote from the user's own log."""

    line: int
    text: str
    file: str = ""


@dataclass(frozen=True)
class Worker:
    """One process of a job. `host` is the name that the user knows, such as a folder's."""

    rank: int | None = None
    host: str | None = None
    device: int | None = None


@dataclass(frozen=True)
class Culprit:
    worker: Worker
    reason: Blame
    evidence: tuple[Evidence, ...] = ()


@dataclass(frozen=True)
class Wait:
    waiting: Worker
    awaited: Worker


@dataclass(frozen=True)
class WorkerEnding:
    worker: Worker
    state: State
    evidence: tuple[Evidence, ...] = ()  # its last progress and its last word: two lines at most


@dataclass(frozen=True)
class Job:
    """Every `Worker` in it equals that of one of its `workers`."""

    outcome: Outcome = "unknown"
    culprits: tuple[Culprit, ...] = ()  # several only for a cycle or for separate failures
    waits: tuple[Wait, ...] = ()
    workers: tuple[WorkerEnding, ...] = ()  # by rank, else by host and device
