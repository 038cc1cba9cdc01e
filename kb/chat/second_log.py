"""Reads a further log together with the earlier ones, unless it is of another failure."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from kb.diagnosis import Diagnosis, Question, diagnose
from kb.intake import LogFile
from kb.jobs.job import Job
from kb.logs.log_file import Kept
from kb.matching import Answer

_ECHOES = ("consequence", "wrapper")
_VICTIMS = ("timed_out", "disconnected", "terminated", "silent")
_SURENESS = {"none": 0, "possible": 1, "match": 2}


def together(earlier: Diagnosis, later: Diagnosis) -> Diagnosis | None:
    """`earlier` is redacted. None where the later logs are better answered by themselves."""
    before, alone = earlier.answer, later.answer
    if "completed" in (before.job.outcome, alone.job.outcome):
        return None
    old = list(_kept_logs(earlier))
    new = list(_named_apart(later.logs, {each.name for each in old}))
    both = diagnose(Question(files=[*old, *new], skipped=later.skipped))
    answer, new_names = both.answer, {each.name for each in new}
    if _has_failure(alone):
        if _has_failure(before) and not _is_one_failure(before, alone, answer, new_names):
            return None
    elif _SURENESS[answer.verdict] < _SURENESS[before.verdict]:
        # The excerpt says less than the whole log did.
        return replace(earlier.with_versions(answer.environment), skipped=later.skipped)
    if earlier.source and not earlier.source.is_whole and len(before.job.workers) > 1:
        both = replace(both, answer=_without_doubtful_blame(answer, before, new_names))
    return both


def _has_failure(answer: Answer) -> bool:
    return bool(answer.signature.cause or answer.matches)


def _is_one_failure(before: Answer, alone: Answer, both: Answer, new_names: set[str]) -> bool:
    """An old answer to a new failure would be a wrong one, so the logs must show the link."""
    if _sure_cases(both) - _sure_cases(before) - _sure_cases(alone):
        return True
    cause = both.signature.cause
    is_cause_new = cause is not None and cause.file in new_names
    if is_cause_new and _SURENESS[both.verdict] < _SURENESS[alone.verdict]:
        return False
    if is_cause_new and before.verdict != "match":
        return True
    if both.job.culprits and any(each.state in _VICTIMS for each in both.job.workers):
        victims = (each for each in both.job.workers if each.state in _VICTIMS)
        files = {line.file for each in victims for line in each.evidence}
        if any((name in new_names) != is_cause_new for name in files):
            return True
    others = [each for each in both.signature.errors if (each.file in new_names) != is_cause_new]
    return bool(cause and others) and all(each.role in _ECHOES for each in others)


def _sure_cases(answer: Answer) -> set[int]:
    return {each.case.pk for each in answer.matches if each.confidence == "sure"}


def _without_doubtful_blame(answer: Answer, before: Answer, new_names: set[str]) -> Answer:
    """A few of a job's lines would blame whichever rank they happen to show."""
    if answer.job.culprits and all(
        each.reason == "own_error" and any(line.file in new_names for line in each.evidence)
        for each in answer.job.culprits
    ):
        return answer
    cause = answer.signature.cause
    if cause and cause.file in new_names:
        job, rank = Job(answer.job.outcome), None
    else:
        job, rank = before.job, before.signature.first_rank
    return replace(answer, job=job, signature=replace(answer.signature, first_rank=rank))


def _kept_logs(earlier: Diagnosis) -> Iterator[LogFile]:
    assert earlier.excerpt is not None
    assert earlier.source is not None
    for name, lines in earlier.excerpt.files.items():
        text, numbers = "\n".join(lines.values()), list(lines)
        if earlier.source.is_whole:
            yield LogFile("\n" * (numbers[0] - 1) + text, name)
        else:
            length = earlier.source.lengths.get(name, numbers[-1])
            positions = [number - 1 for number in numbers]
            yield LogFile(text, name, Kept(numbers, positions, length, is_partial=True))


def _named_apart(logs: list[LogFile], taken: set[str]) -> Iterator[LogFile]:
    """The number goes last, where it is not taken for a rank's or a host's."""
    for log in logs:
        name = log.name
        others = (f"{log.name or 'paste'} ({number})" for number in count(2))
        while name in taken:
            name = next(others)
        taken = taken | {name}
        yield replace(log, name=name)
