"""Gathers what each candidate case finds in each file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from kb.jobs.story import Story
from kb.matching.by_criteria import PhraseFinder, claim_by_criteria
from kb.matching.by_examples import claim_by_examples
from kb.matching.candidates import Candidate
from kb.matching.claim import Claim
from kb.matching.comparison import ClausePool
from kb.models import Case
from kb.models.upkeep import profile_of
from kb.signatures.findings import Finding, choose_cause
from kb.signatures.keys import clause_keys
from kb.signatures.log import Log
from kb.signatures.messages import Message, Severity

TRIAL_ID = 0


@dataclass(frozen=True)
class FileClaims:
    claims: tuple[Claim, ...]
    cause: Message | None  # what the file itself gives as the cause


def as_candidate(case: Case) -> Candidate:
    """For a case that is not saved as it stands."""
    profile = profile_of(case)
    leads = [key for each in profile.expected[:2] for key in clause_keys(each.text)]
    return Candidate(TRIAL_ID, profile, [key.encode() for key in sorted(leads, key=len)[::-1]])


def claims_on(
    story: Story, candidates: Sequence[Candidate], findings: Sequence[Finding] = ()
) -> Iterator[FileClaims]:
    """The file that failed first comes first."""
    for log in dict.fromkeys([*(each.log for each in findings), *story.logs]):
        course = story.course_of(log)
        errors = course.errors or [each for each in log.complaints if each.clauses]
        finding = choose_cause(Finding(log, each) for each in errors)
        cause = finding.message if finding else None
        yield FileClaims(tuple(_claims(story, log, candidates, cause)), cause)


def _claims(
    story: Story, log: Log, candidates: Sequence[Candidate], cause: Message | None
) -> Iterator[Claim]:
    finder = PhraseFinder(log, partial(story.is_past, log))
    pools = cache(partial(ClausePool, log))
    for candidate in candidates:
        case_id, profile = candidate.case_id, candidate.profile
        by_criteria = claim_by_criteria(case_id, profile, finder) if profile.has_criteria else None
        by_examples = None
        if candidate.leads and not (by_criteria and by_criteria.meets_criteria):
            pool = pools(reads_payloads=any(each.is_quoted for each in profile.expected[:1]))
            pool.follow(candidate.leads)
            by_examples = claim_by_examples(case_id, profile, pool, cause)
            if by_examples and profile.has_criteria:
                by_examples = replace(by_examples, missing=tuple(finder.lacks(profile)))
        for claim in filter(None, (by_criteria, by_examples)):
            veto = finder.veto(profile)
            said = [each.message for each in claim.sightings]
            telling = [each for each in said[1:] if each.severity >= Severity.LOGGED]
            is_survived = all(story.went_on_from(log, each) for each in (said[0], *telling))
            yield (
                replace(claim, veto=veto, is_survived=is_survived) if veto or is_survived else claim
            )
