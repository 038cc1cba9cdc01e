"""A job's logs in; its outcome, what ended it and who is to blame out."""

from collections.abc import Sequence
from dataclasses import dataclass

from kb.jobs.job import Job
from kb.jobs.ranks import find_culprits
from kb.signatures.findings import Finding, choose_cause
from kb.signatures.log import Log


@dataclass(frozen=True)
class Analysis:
    job: Job
    cause: Finding | None


def analyse(
    logs: Sequence[Log],
    findings: Sequence[Finding],
    *,
    baseline: Sequence[Log] = (),
    exit_status: int | None = None,
) -> Analysis:
    blamed, cause = find_culprits(logs), choose_cause(findings)
    if exit_status == 0 or not (exit_status or cause or blamed.has_failed):
        return Analysis(Job("unknown", workers=blamed.workers), None)
    return Analysis(Job("failed", blamed.culprits, blamed.waits, blamed.workers), cause)
