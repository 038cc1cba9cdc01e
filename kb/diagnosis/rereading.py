"""A picture is read twice, and an answer claims only what holds for both readings."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from kb.intake import LogFile
from kb.jobs.job import Job
from kb.matching import MAX_LIMIT, Answer, match_log


def match_both_readings(logs: Sequence[LogFile], **options: Any) -> Answer:
    """Its versions may be fewer than those by which its cases were judged."""
    if all(log.second_reading in (None, log.text) for log in logs):
        return match_log(logs, **options)
    reread = [replace(log, text=log.second_reading or log.text) for log in logs]
    unlimited: dict[str, Any] = options | {"limit": MAX_LIMIT}
    other = match_log(reread, **unlimited)
    entries = (*other.matches, *other.notices)
    confirmed = {each.case.pk for each in entries if each.confidence == "sure"}
    answer = match_log(logs, confirmed=confirmed, **options)

    read = answer.environment
    unclear = dict(read.versions.items() - other.environment.versions.items())
    codes = tuple(code for code in answer.signature.codes if code in other.signature.codes)
    answer = replace(
        answer,
        environment=read.overridden(dict.fromkeys(unclear, "")),
        signature=replace(answer.signature, codes=codes),
    )
    if _blamed(answer) == _blamed(other):
        return answer
    job = Job(answer.job.outcome if answer.job.outcome == other.job.outcome else "unknown")
    return replace(answer, job=job, signature=replace(answer.signature, first_rank=None))


def _blamed(answer: Answer) -> object:
    job = answer.job
    return job.outcome, [each.worker for each in job.culprits], answer.signature.first_rank
