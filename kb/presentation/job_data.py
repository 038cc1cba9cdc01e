"""The job of an answer as JSON data."""

from typing import Any

from kb.jobs.job import Evidence, Job, Worker
from kb.signatures import ErrorLine

Data = dict[str, Any]


def job_data(job: Job) -> Data:
    return {
        "outcome": job.outcome,
        "culprits": [
            _worker(each.worker)
            | {"reason": each.reason, "evidence": list(map(quote_data, each.evidence))}
            for each in job.culprits
        ],
        "waits": [
            {"from": _known(each.waiting), "for": _known(each.awaited)} for each in job.waits
        ],
        "workers": [
            _worker(each.worker)
            | {"state": each.state, "evidence": list(map(quote_data, each.evidence))}
            for each in job.workers
        ],
    }


def quote_data(quote: Evidence | ErrorLine) -> Data:
    return place_data(quote.line, quote.file) | {"text": quote.text}


def place_data(line: int | None, file: str) -> Data:
    return {"line": line, "file": file} if file else {"line": line}


def _worker(worker: Worker) -> Data:
    return {"rank": worker.rank, "host": worker.host, "device": worker.device}


def _known(worker: Worker) -> Data:
    return {name: value for name, value in _worker(worker).items() if value is not None}
