"""Who is to blame for a job's failure."""

from collections.abc import Sequence
from dataclasses import dataclass

from kb.jobs.job import Culprit, Wait, WorkerEnding
from kb.signatures.log import Log


@dataclass(frozen=True)
class Blamed:
    culprits: tuple[Culprit, ...] = ()
    waits: tuple[Wait, ...] = ()
    workers: tuple[WorkerEnding, ...] = ()
    cause: tuple[Log, int] | None = None
    has_failed: bool = False

    def is_victim(self, log: Log, index: int) -> bool:
        return False


def find_culprits(logs: Sequence[Log]) -> Blamed:
    return Blamed()
