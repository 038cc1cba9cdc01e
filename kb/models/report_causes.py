"""Derives the cause by which a log finds a tracker's report."""

from collections.abc import Sequence

from django.db import transaction

from kb.jobs.analysis import Analysis
from kb.jobs.story import Story
from kb.models.active_packs import follow_packs
from kb.models.derived import ChangeCounter, ReportDigest
from kb.models.parallel import map_on_cores
from kb.models.reports import TrackerReport
from kb.packs import rules_digest
from kb.signatures.clauses import Specificity
from kb.signatures.findings import Finding, gather_findings
from kb.signatures.log import Log
from kb.signatures.messages import Message, Severity
from kb.signatures.profile import EXTRACTOR_VERSION
from kb.signatures.signature import summarise
from kb.signatures.terms import NAME, STOCK

BATCH_SIZE = 500
_VERSION = f"{EXTRACTOR_VERSION}.1"  # the last part counts changes to this file's choices
_MIN_WORDS = 3  # of a cause without a name: "division by zero" happens in any program
_NO_NAMES = frozenset({"nonetype", "none", "int", "str", "float", "list", "dict", "tuple", "bool"})


def current_origin() -> dict[str, str]:
    follow_packs()
    return {"version": _VERSION, "rules": rules_digest()}


def fingerprint_of(posts: Sequence[str]) -> str:
    """Empty unless the thread has a cause that tells it from unrelated ones."""
    cause = _cause(posts)
    if cause is None or not _is_telling(cause.message):
        return ""
    return summarise([cause], cause, [cause]).fingerprint


def rebuild_outdated_reports() -> None:
    if not (total := TrackerReport.objects.count()):
        return
    current = ReportDigest.objects.filter(**current_origin())
    if total == current.count():
        return
    outdated = list(
        TrackerReport.objects.exclude(pk__in=current.values("pk")).values_list("pk", flat=True)
    )
    for start in range(0, len(outdated), BATCH_SIZE):
        with transaction.atomic():
            ChangeCounter.advance()
            origin = current_origin()
            ids = outdated[start : start + BATCH_SIZE]
            reports = list(TrackerReport.objects.filter(pk__in=ids))
            found = map_on_cores(fingerprint_of, [each.posts for each in reports])
            write_digests(reports, found, origin)


def write_digests(
    reports: Sequence[TrackerReport], fingerprints: Sequence[str], origin: dict[str, str]
) -> None:
    ReportDigest.objects.filter(pk__in=[each.pk for each in reports]).delete()
    ReportDigest.objects.bulk_create(
        ReportDigest(report_id=report.pk, fingerprint=fingerprint, **origin)
        for report, fingerprint in zip(reports, fingerprints, strict=True)
    )


def _cause(posts: Sequence[str]) -> Finding | None:
    """The reporter's own, where there is one: others answer with logs of other failures."""
    worded = None
    for post in posts:
        # A paste has the address itself, which is masked, while its stand-in would be a word.
        logs = [Log(post.replace("<ip>", "192.0.2.1"))]
        if cause := Analysis(Story(logs, [], None), gather_findings(logs)).cause:
            if cause.message.specificity is Specificity.WRAPPER:
                continue
            # People write "it fails" too, and bring the log when they are asked for it.
            if cause.message.severity > Severity.WORDED or _is_fenced(post, cause):
                return cause
            worded = worded or cause
    return worded


def _is_fenced(post: str, cause: Finding) -> bool:
    above = post.split("\n")[: cause.log.number(cause.message.index) - 1]
    return sum(line.count("```") for line in above) % 2 == 1


def _is_telling(message: Message) -> bool:
    clauses = (each for each in message.clauses if each.specificity is not Specificity.WRAPPER)
    terms = [term for clause in clauses for term in clause.terms]
    own = {
        term.word: term.weight
        for term in terms[message.is_exception :]  # an exception's class is no part of its news
        if term.weight > STOCK and not term.word.isdigit() and term.word not in _NO_NAMES
    }
    has_name = any(weight >= NAME for weight in own.values())
    if message.specificity is not Specificity.SPECIFIC:
        return has_name and bool(message.codes)
    return has_name or len(own) >= (1 if message.codes else _MIN_WORDS)
