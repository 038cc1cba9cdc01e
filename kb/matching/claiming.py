"""Gathers what each candidate case finds in each file."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial

from kb.jobs.story import Story
from kb.matching import thresholds
from kb.matching.by_criteria import PhraseFinder, claim_by_criteria
from kb.matching.by_examples import claim_by_examples
from kb.matching.candidates import Candidate
from kb.matching.claim import Claim
from kb.matching.comparison import ClausePool
from kb.models import Case
from kb.models.upkeep import profile_of
from kb.signatures.findings import Finding, choose_cause
from kb.signatures.keys import clause_keys
from kb.signatures.messages import Message, Severity
from kb.signatures.notation import has_notation
from kb.signatures.profile import Phrase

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
    """The file that failed first comes first. One that only repeats an earlier one has none."""
    alike, followed = _Alike(candidates), Counter[bytes]()
    for log in dict.fromkeys([*(each.log for each in findings), *story.logs]):
        course = story.course_of(log)
        errors = course.errors or [each for each in log.complaints if each.clauses]
        finder = PhraseFinder(log, partial(story.is_past, log))
        if len(story.logs) > 1 and alike.has_had(story, finder, errors):
            continue
        finding = choose_cause(Finding(log, each) for each in errors)
        cause = finding.message if finding else None
        yield FileClaims(tuple(_claims(story, finder, candidates, cause, followed)), cause)


class _Alike:
    """Most ranks print the same but for numbers, and among equal claims the first file's stands."""

    def __init__(self, candidates: Sequence[Candidate]) -> None:
        self._profiles = [each.profile for each in candidates]
        self._seen: set[object] = set()

    def has_had(self, story: Story, finder: PhraseFinder, errors: Sequence[Message]) -> bool:
        log, before = finder.log, len(self._seen)
        numbers = (
            self._numbers & clause.numbers for each in log.complaints for clause in each.clauses
        )
        self._seen.add(
            (
                tuple(log.shapes),
                tuple(
                    (each.identity, each.severity, story.went_on_from(log, each)) for each in errors
                ),
                tuple(numbers),
                tuple(map(finder.has, self._numbered)),
            )
        )
        return len(self._seen) == before

    @cached_property
    def _numbers(self) -> frozenset[str]:
        return frozenset(
            n for each in self._profiles for clause in each.expected for n in clause.numbers
        )

    @cached_property
    def _numbered(self) -> list[Phrase]:
        """The phrases that can tell apart two lines of the same words."""
        criteria = (each.criteria for each in self._profiles)
        phrases = (
            phrase for each in criteria for phrase in (*each.required, *each.choices, *each.vetoes)
        )
        return [
            each for each in phrases if has_notation(each.text) or any(map(str.isdigit, each.text))
        ]


def _claims(
    story: Story,
    finder: PhraseFinder,
    candidates: Sequence[Candidate],
    cause: Message | None,
    followed: Counter[bytes],
) -> Iterator[Claim]:
    log = finder.log
    pools = cache(partial(ClausePool, log))
    worn = {lead for lead, files in followed.items() if files >= thresholds.FILES_PER_LEAD}
    if len(story.logs) > thresholds.FILES_PER_LEAD:
        leads = {lead for each in candidates for lead in each.leads} - worn
        followed.update(lead for lead in leads if b" %b " % lead in log.folded)
    for candidate in candidates:
        case_id, profile = candidate.case_id, candidate.profile
        by_criteria = claim_by_criteria(case_id, profile, finder) if profile.has_criteria else None
        by_examples = None
        if candidate.leads and not (by_criteria and by_criteria.meets_criteria):
            pool = pools(reads_payloads=any(each.is_quoted for each in profile.expected[:1]))
            pool.follow([each for each in candidate.leads if each not in worn])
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
