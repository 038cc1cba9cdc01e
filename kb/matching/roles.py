"""What the matched cases add to the extractor's view of a log: causes, and harmless lines."""

from collections.abc import Collection, Sequence

from kb.jobs.analysis import Analysis
from kb.matching import thresholds
from kb.matching.claim import Claim
from kb.matching.ruling import Entry, is_same
from kb.signatures.clauses import Specificity
from kb.signatures.findings import Finding
from kb.signatures.folding import fold
from kb.signatures.messages import Message, Severity


def harmless_findings(findings: Sequence[Finding], harmless: Sequence[Entry]) -> set[Finding]:
    """Those on a line that a harmless case is sure of, or that its examples show beside it."""
    excused = set()
    for entry in harmless:
        if entry.is_sure:
            seen = {each.message.identity for each in entry.claim.sightings}
            examples = fold("\n".join(entry.case.log_texts))
            excused |= {
                each
                for each in findings
                if each.message.identity in seen or fold(each.message.quote) in examples
            }
    return excused


def holds_failure(
    findings: Sequence[Finding], excused: Collection[Finding], entries: Sequence[Entry]
) -> bool:
    sure = [each for each in entries if each.is_sure]
    harmless = {id(seen.message) for each in sure for seen in each.claim.sightings}
    return (
        any(not each.is_harmless for each in sure)
        or any(each.is_error and each not in excused for each in findings)
        or any(
            id(line) not in harmless for each in sure for line in each.claim.log.unexplained_errors
        )
    )


def in_order(
    entries: Sequence[Entry], findings: Sequence[Finding], cause: Finding | None
) -> list[Entry]:
    """Sure cases first, the root cause before what followed; then the rest by merit."""
    files = {id(each.log): place for place, each in reversed(list(enumerate(findings)))}

    def depth(entry: Entry) -> tuple[bool, bool, int, int]:
        claim, message = entry.claim, entry.claim.message
        is_cause = cause is not None and any(
            is_same(each.message, cause.message) for each in claim.sightings
        )
        is_aside = (
            message.severity <= Severity.WARNING or message.specificity < Specificity.SPECIFIC
        )
        return (
            not is_cause,
            is_aside,
            files.get(id(claim.log), len(findings)),
            0 if is_cause else message.index,
        )

    sure = [each for each in entries if each.is_sure]
    possible = [each for each in entries if not each.is_sure]
    return sorted(sure, key=lambda each: (depth(each), each.merit)) + sorted(
        possible, key=lambda each: (each.is_aside, each.merit[1:])
    )


def marked_causes(analysis: Analysis, matches: Sequence[Entry]) -> list[Finding]:
    """The deciding line of each sure case, and the log's own cause if none accounts for it."""
    cause = analysis.cause
    by_identity = {each.message.identity: each for each in reversed(analysis.findings)}
    causes: list[Finding] = []
    for claim in (each.claim for each in matches if each.is_sure and not each.is_harmless):
        seen = [by_identity.get(each.message.identity) for each in claim.sightings]
        # The log may say more of the cause than the relayed code that the case goes by.
        if cause is not None and (cause in seen or _says_more(cause, claim)):
            causes.append(cause)
        else:
            # A cause may be a line with no word of failure, or a frame.
            quoted = Message(claim.message.index, claim.sightings[0].quote, Severity.WORDED)
            causes.append(seen[0] or Finding(claim.log, quoted, [(claim.log, quoted)]))
    if cause is not None and (not causes or analysis.is_settled or _stands_apart(cause, causes)):
        causes.insert(0, cause)
    return list(dict.fromkeys(causes))


def _says_more(cause: Finding, claim: Claim) -> bool:
    is_near = (
        cause.log is claim.log
        and abs(cause.message.index - claim.message.index) <= thresholds.SAME_FAILURE_LINES
    )
    is_specific = (
        cause.message.severity is Severity.RAISED
        and cause.message.specificity is Specificity.SPECIFIC
    )
    return is_near and is_specific and claim.message.specificity <= Specificity.RELAY


def _stands_apart(cause: Finding, known: Sequence[Finding]) -> bool:
    """An unknown error well before every known one is a failure of its own."""
    return cause.message.severity is Severity.RAISED and all(
        each.log is not cause.log
        or each.message.index - cause.message.index > thresholds.SAME_FAILURE_LINES
        for each in known
    )
