"""A job as JSON, for a snapshot. Workers are listed once, and known by their place in the list."""

from dataclasses import asdict, astuple
from typing import Any

from kb.jobs.job import Culprit, Evidence, Job, Wait, Worker, WorkerEnding


def job_snapshot(job: Job) -> dict[str, Any]:
    named = [each.worker for each in job.workers] + [each.worker for each in job.culprits]
    named += [worker for each in job.waits for worker in (each.waiting, each.awaited)]
    places = {worker: place for place, worker in enumerate(dict.fromkeys(named))}
    return {
        "outcome": job.outcome,
        "names": [astuple(each) for each in places],
        "culprits": [
            [places[e.worker], e.reason, list(map(asdict, e.evidence))] for e in job.culprits
        ],
        "waits": [[places[each.waiting], places[each.awaited]] for each in job.waits],
        "workers": [
            [places[e.worker], e.state, list(map(asdict, e.evidence))] for e in job.workers
        ],
    }


def job_from(snapshot: dict[str, Any]) -> Job:
    names = [Worker(*each) for each in snapshot["names"]]

    def lines(quotes: list[dict[str, Any]]) -> tuple[Evidence, ...]:
        return tuple(Evidence(**each) for each in quotes)

    return Job(
        snapshot["outcome"],
        tuple(Culprit(names[at], why, lines(quotes)) for at, why, quotes in snapshot["culprits"]),
        tuple(Wait(names[waiting], names[awaited]) for waiting, awaited in snapshot["waits"]),
        tuple(
            WorkerEnding(names[at], state, lines(quotes))
            for at, state, quotes in snapshot["workers"]
        ),
    )
