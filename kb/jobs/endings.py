"""Works back from the end of one log, through its wrappers, to the error that led there."""

import re
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from kb.jobs import ending_thresholds as limits
from kb.jobs.course import Course, is_strong
from kb.jobs.marks import FROM_OUTSIDE, Means
from kb.jobs.survival import is_symptom
from kb.signatures import formats
from kb.signatures.clauses import Specificity
from kb.signatures.findings import Finding, choose_cause
from kb.signatures.messages import Message, Severity

_TOOL = re.compile(r"(?!g?make\b)[a-z/][\w./-]{1,80}: \S")


class Ground(IntEnum):
    """Why a line is taken for the cause; the better ground is the greater."""

    LAST_WORDS = 0
    CANCELLED = 1
    KILLED = 2
    ERROR = 3
    STOPPED = 4
    TEST = 5


class Ending(NamedTuple):
    course: Course
    message: Message
    ground: Ground


def ending_of(course: Course, errors: Sequence[Message]) -> Ending | None:
    """`errors` are those at the log's end that no harmless case explains."""
    outside = set(course.marks.lines(*FROM_OUTSIDE))
    own = [each for each in errors if not (course.is_verdict(each) or each.index in outside)]
    if test := _failed_test(course, own):
        return Ending(course, test, Ground.TEST)
    for means in FROM_OUTSIDE if outside else ():
        if end := _first_marked(course, errors, means):
            earlier = [each for each in own if _may_lead_to(course, each, end)]
            # A kill makes the other ranks time out, and a timeout gets a job cancelled.
            if means is not Means.CANCELLED:
                earlier = [each for each in earlier if not is_symptom(each)]
            if cause := _first_telling(course, earlier):
                return Ending(course, cause, Ground.ERROR)
            return Ending(course, end, Ground[means.name])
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


def _may_lead_to(course: Course, error: Message, kill: Message) -> bool:
    """A launcher ends the other ranks when one fails, and a scheduler a job that then hangs."""
    distance = course.log.position(kill.index) - course.log.position(error.index)
    if distance <= 0 or (course.step and distance > limits.FAR):
        return False
    is_grave = error.severity is Severity.RAISED or distance <= limits.BURST_GAP
    is_own = error.is_crash or (error.is_exception and error.specificity > Specificity.WRAPPER)
    is_handled = course.survival.handling(error) == limits.FOR_HANDLING
    return is_grave and (is_own or is_strong(error)) and not is_handled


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
