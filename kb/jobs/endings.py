"""Works back from the end of one log, through its wrappers, to the error that led there."""

import re
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from kb.jobs import ending_thresholds as limits
from kb.jobs.course import Course, is_strong
from kb.jobs.marks import Means
from kb.jobs.survival import is_symptom
from kb.signatures import formats
from kb.signatures.clauses import Specificity
from kb.signatures.findings import Finding, choose_cause
from kb.signatures.messages import Message, Severity

_TOOL = re.compile(r"(?!g?make\b)[a-z/][\w./-]{1,80}: \S")


class Ground(IntEnum):
    """Why a line is taken for the cause; the better ground is the greater."""

    LAST_WORDS = 0
    KILLED = 1
    ERROR = 2
    STOPPED = 3
    TEST = 4


class Ending(NamedTuple):
    course: Course
    message: Message
    ground: Ground


def ending_of(course: Course, errors: Sequence[Message]) -> Ending | None:
    """`errors` are those at the log's end that no harmless case explains."""
    own = [each for each in errors if not course.is_verdict(each)]
    stop = _first_marked(course, own, Means.STOPPED)
    kill = _first_marked(course, own, Means.KILLED)
    outside = set(course.marks.lines(Means.STOPPED, Means.KILLED))
    own = [each for each in own if each.index not in outside]
    if test := _failed_test(course, own):
        return Ending(course, test, Ground.TEST)
    for end, ground in ((stop, Ground.STOPPED), (kill, Ground.KILLED)):
        if end:
            earlier = [each for each in own if _may_lead_to(each, end)]
            if cause := _first_telling(course, earlier):
                return Ending(course, cause, Ground.ERROR)
            return Ending(course, end, ground)
    if cause := _above_verdict(course, own) or _first_telling(course, own):
        return Ending(course, cause, Ground.ERROR)
    if course.step:
        return Ending(course, _last_words(course, course.step.verdict), Ground.LAST_WORDS)
    cause = _said_before_verdict(course) or _first_telling(course, errors)
    return Ending(course, cause, Ground.LAST_WORDS) if cause else None


def _first_telling(course: Course, errors: Sequence[Message]) -> Message | None:
    cause = choose_cause(Finding(course.log, each) for each in errors)
    return cause.message if cause else None


def _first_marked(course: Course, errors: Sequence[Message], *meanings: Means) -> Message | None:
    lines = set(course.marks.lines(*meanings))
    return next((each for each in errors if each.index in lines), None) if lines else None


def _may_lead_to(error: Message, kill: Message) -> bool:
    """A launcher ends the other ranks when one fails, and a scheduler a job that then hangs."""
    is_grave = error.severity is Severity.RAISED or kill.index - error.index <= limits.BURST_GAP
    is_telling = is_strong(error) or error.is_crash or (error.is_exception and error.specificity)
    return error.index < kill.index and bool(is_telling) and is_grave and not is_symptom(error)


def _failed_test(course: Course, errors: Sequence[Message]) -> Message | None:
    """What passing tests printed is not in the runner's report of those that failed."""
    report = _first_marked(course, errors, Means.REPORT)
    heading = report or _first_marked(course, errors, Means.TEST_FAILED)
    if heading is None:
        return None
    reach = limits.REPORT_REACH if report else limits.FAILURE_SPAN
    start = heading.index - (0 if report else limits.FAILURE_SPAN)
    end = min([heading.index + reach, *(each for each in course.verdicts if each > heading.index)])
    names = set(course.marks.lines(Means.REPORT, Means.TEST_FAILED))
    near = [each for each in errors if start <= each.index < end and each.index not in names]
    below = (each for each in near if each.index > heading.index)
    first = _first_marked(course, near, Means.FAULT) or next(
        (each for each in below if each.severity is Severity.RAISED), None
    )
    if first:
        account = [each for each in near if 0 <= each.index - first.index <= limits.FAILURE_SPAN]
        cause = _first_telling(
            course, [each for each in account if each.severity >= first.severity]
        )
        return cause or first
    later = [each for each in errors if each.index >= heading.index]
    worded = (
        each
        for each in near
        if 0 < each.index - heading.index <= limits.BURST_GAP and each.specificity
    )
    return _first_marked(course, later, Means.TEST_FAILED) or next(worded, heading)


def _above_verdict(course: Course, errors: Sequence[Message]) -> Message | None:
    """What follows a tool's verdict is its callers' word on it, or their clean-up."""
    if not (course.is_declared_failed or _first_marked(course, errors, Means.FAULT)):
        return None
    verdicts = [*course.verdicts, len(course.log)]
    if first := next(filter(course.tells, errors), None):
        end = next(each for each in verdicts if each > first.index)
        above = [each for each in errors if each.index < end]
        fault = _first_marked(course, above, Means.FAULT)
        if fault:
            grave = [each for each in above if each.severity is Severity.RAISED]
            above = [each for each in grave if each.index >= fault.index or each.is_exception]
        return _first_telling(course, above) or fault
    if any(each.severity is Severity.RAISED and each.specificity for each in errors):
        return None
    # Mere words of failure are common, so only the last complaint before the verdict counts.
    worded = [each for each in errors if each.specificity is Specificity.SPECIFIC]
    end = next((each for each in verdicts if worded and each > worded[0].index), course.end)
    burst: list[Message] = []
    for each in reversed([each for each in worded if each.index < end]):
        if burst and burst[-1].index - each.index > limits.BURST_GAP:
            break
        burst.append(each)
    if burst and course.step and min(end, course.end) - burst[0].index > limits.FAILURE_SPAN:
        return _last_words(course, course.step.verdict)
    return burst[-1] if burst else None


def _said_before_verdict(course: Course) -> Message | None:
    """A tool may give its reason, as in "gzip: not in gzip format", with no word of failure."""
    index = course.verdicts[0] - 1 if course.verdicts else -1
    messages = course.log.messages_on(index) if index >= course.start else []
    said = (each for each in messages if each.severity is Severity.QUIET and not each.prefix)
    return next((each for each in said if _TOOL.match(each.text) and course.is_error(each)), None)


def _last_words(course: Course, verdict: int) -> Message:
    """A step may fail with no word of failure: what it printed last, or else its command."""
    log, routine = course.log, set(course.marks.lines(Means.PROGRESS, Means.ITEM))
    last = min([verdict, course.end, *course.verdicts[:1]])
    chosen = verdict
    for index in range(last - 1, max(course.start - 1, last - limits.FAR), -1):
        if index in routine:
            break
        is_said = any(each.severity > Severity.STACK for each in log.messages_on(index))
        if (is_said and not course.marks.is_echo(index)) or index == course.start:
            chosen = index
            break
    prefix, body = formats.strip_prefix(log.line(chosen))
    return Message(chosen, body or prefix, Severity.WORDED, prefix)
