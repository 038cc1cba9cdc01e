"""A redacted diagnosis as JSON, so that a follow-up or a shared link shows what the logs showed.

Shared links store it. A later release must go on reading every key that is written here.
"""

import hashlib
from dataclasses import asdict, replace
from datetime import datetime
from typing import Any

from kb.diagnosis.diagnosis import Diagnosis, Source
from kb.diagnosis.excerpt import Excerpt
from kb.diagnosis.job_snapshot import job_from, job_snapshot
from kb.diagnosis.quotes import Quote, deciding_quotes, hosts_of, rewritten, with_hosts_renamed
from kb.intake import Skipped
from kb.jobs.job import Job
from kb.matching import Answer, Evidence, Match, Reason, match_log
from kb.models import Case
from kb.signatures import ErrorLine
from kb.versions import Environment, Statement
from kb.versions.applicability import Applicability

Snapshot = dict[str, Any]


def snapshot_of(diagnosis: Diagnosis) -> Snapshot:
    assert diagnosis.excerpt is not None, "only a redacted diagnosis may be kept"
    answer, source = diagnosis.answer, diagnosis.source
    signature, environment = answer.signature, answer.environment
    return {
        "excerpt": _digest(diagnosis.excerpt),
        "source": source and asdict(source) | {"read_at": source.read_at.isoformat()},
        "skipped": [asdict(each) for each in diagnosis.skipped],
        "job": job_snapshot(answer.job),
        "matches": [_match_data(each) for each in answer.matches],
        "notices": [_match_data(each) for each in answer.notices],
        "errors": [asdict(each) for each in signature.errors],
        "fingerprint": signature.fingerprint,
        "codes": signature.codes,
        "first_rank": signature.first_rank,
        "versions": environment.versions,
        "statements": [
            [each.component, each.version, each.line, each.file] for each in environment.statements
        ],
        "conflicts": sorted(environment.conflicts),
    }


def resumed(excerpt: Excerpt, snapshot: Snapshot | None = None) -> Diagnosis:
    """The snapshot stands, until an edit or a change to the cases says something else."""
    if not snapshot or not snapshot["source"]:
        return Diagnosis(_match_anew(excerpt, None), excerpt.logs, excerpt=excerpt)
    read_at = datetime.fromisoformat(snapshot["source"]["read_at"])
    source = Source(**snapshot["source"] | {"read_at": read_at})
    anew = _match_anew(excerpt, source, _confirmed(snapshot, excerpt))
    kept = _answer(snapshot, anew)
    if kept and snapshot["excerpt"] != _digest(excerpt):
        kept = _as_edited(kept, anew, excerpt)
    if kept and _changed_cases(kept, read_at) != _changed_cases(anew, read_at):
        kept = None
    if not kept and not source.is_whole:
        anew = _with_whole_job(anew, snapshot, excerpt)
    lengths = {name: source.lengths[name] for name in excerpt.files if name in source.lengths}
    diagnosis = Diagnosis(
        kept or anew,
        excerpt.logs,
        tuple(Skipped(**each) for each in snapshot["skipped"]),
        excerpt=excerpt,
        source=replace(source, lengths=lengths),
    )
    return diagnosis.with_versions(diagnosis.answer.environment)


def _confirmed(snapshot: Snapshot, excerpt: Excerpt) -> set[int] | None:
    """A number that was hard to read in a picture stays so, until someone edits the text."""
    listed = [*snapshot["matches"], *snapshot["notices"]]
    is_unclear = any(Reason.PICTURE_UNCLEAR in each["reasons"] for each in listed)
    if not is_unclear or snapshot["excerpt"] != _digest(excerpt):
        return None
    return {each["case"] for each in listed if each["confidence"] == "sure"}


def _match_anew(
    excerpt: Excerpt, source: Source | None, confirmed: set[int] | None = None
) -> Answer:
    if source is None or source.is_whole:
        answer = match_log(excerpt.logs, confirmed=confirmed)
    else:
        answer = match_log(
            excerpt.logs,
            partial=True,
            ruled_out=source.ruled_out,
            vetoes_checked_at=source.read_at,
            confirmed=confirmed,
        )
    return rewritten(
        answer, lambda quote: quote._replace(line=excerpt.number_in_log(quote.file, quote.line))
    )


def _as_edited(kept: Answer, anew: Answer, excerpt: Excerpt) -> Answer | None:
    """People take names out of an excerpt. What they took out must not live on in a quote."""

    def if_there(quote: Quote) -> Quote | None:
        return quote if quote.text in (excerpt.line(quote.file, quote.line) or "") else None

    deciding, cause = deciding_quotes(kept), anew.signature.cause
    known = {(each.file, each.line) for each in kept.signature.errors}
    if not (deciding and all(map(if_there, deciding))):
        return None
    if cause and (cause.file, cause.line) not in known:
        return None
    text = excerpt.text
    names = {host: host if host in text else f"#{n}" for n, host in enumerate(hosts_of(kept), 1)}
    kept = with_hosts_renamed(rewritten(kept, if_there), names.__getitem__)
    return replace(kept, environment=anew.environment)


def _with_whole_job(anew: Answer, snapshot: Snapshot, excerpt: Excerpt) -> Answer:
    """A few of a job's lines would blame whichever rank they happen to show."""
    job, rank = Job(anew.job.outcome), None
    if snapshot["excerpt"] == _digest(excerpt):
        job, rank = job_from(snapshot["job"]), snapshot["first_rank"]
    return replace(anew, job=job, signature=replace(anew.signature, first_rank=rank))


def _changed_cases(answer: Answer, since: datetime) -> set[tuple[int, str, str]]:
    return {
        (each.case.pk, each.case.kind, each.confidence)
        for each in (*answer.matches, *answer.notices)
        if each.case.updated_at > since
    }


def _digest(excerpt: Excerpt) -> str:
    return hashlib.sha256(excerpt.text.strip().encode()).hexdigest()


def _match_data(match: Match) -> dict[str, Any]:
    return {
        "case": match.case.pk,
        "kind": match.case.kind,
        "confidence": match.confidence,
        "score": match.score,
        "evidence": [asdict(each) for each in match.evidence],
        "missing": match.missing,
        "reasons": match.reasons,
    }


def _answer(snapshot: Snapshot, anew: Answer) -> Answer | None:
    """None if one of its cases is no longer what it was shown as. Versions are yet to be judged."""
    listed = [*snapshot["matches"], *snapshot["notices"]]
    cases = Case.objects.published().in_bulk([each["case"] for each in listed])
    if any(
        each["case"] not in cases or cases[each["case"]].kind != each["kind"] for each in listed
    ):
        return None

    def matches(entries: list[dict[str, Any]]) -> tuple[Match, ...]:
        return tuple(
            Match(
                case=cases[each["case"]],
                confidence=each["confidence"],
                score=each["score"],
                applicability=Applicability("unknown", ()),
                evidence=tuple(Evidence(**quote) for quote in each["evidence"]),
                missing=tuple(each["missing"]),
                reasons=tuple(reason for reason in Reason if reason in each["reasons"]),
            )
            for each in entries
        )

    errors = (ErrorLine(**each | {"ranks": tuple(each["ranks"])}) for each in snapshot["errors"])
    return replace(
        anew,
        job=job_from(snapshot["job"]),
        matches=matches(snapshot["matches"]),
        notices=matches(snapshot["notices"]),
        signature=replace(
            anew.signature,
            errors=tuple(errors),
            fingerprint=snapshot["fingerprint"],
            codes=tuple(snapshot["codes"]),
            first_rank=snapshot["first_rank"],
        ),
        environment=Environment(
            snapshot["versions"],
            tuple(Statement(*each) for each in snapshot["statements"]),
            frozenset(snapshot["conflicts"]),
        ),
    )
