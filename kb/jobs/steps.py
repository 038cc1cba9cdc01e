"""Finds the step in which a job failed, where a runner such as a CI service says so."""

from typing import NamedTuple

from kb.jobs.ending_thresholds import FAR, STEP_REACH, STEP_TAIL
from kb.jobs.marks import Marks, Means, says
from kb.signatures.log import Log


class FailedStep(NamedTuple):
    """The steps before it passed, and what follows it is clean-up."""

    start: int
    end: int
    verdict: int
    epilogue: range = range(0)  # what the runner says after the clean-up, up to its verdict


def failed_step(log: Log, marks: Marks) -> FailedStep | None:
    verdict = _verdict(log, marks)
    if verdict is None:
        return None
    cleanups = marks.lines(Means.CLEANUP)
    last = min([verdict, *cleanups[:1]])
    if last < verdict:
        # A step that is only skipped has no lines. A runner may also go on after a tool's verdict.
        told = [each for each in marks.lines(Means.FAILED) if last - FAR < each < last]
        start = _step_start(log, told[-1] if told else last - 1)
        resumed = max(each for each in cleanups if each < verdict) + 1
        return FailedStep(start, last, verdict, range(resumed, verdict + 1))
    start = _step_start(log, verdict)
    end = _next_step(log, cleanups, verdict, STEP_REACH)
    return FailedStep(start, len(log) if end is None else end, verdict)


def _step_start(log: Log, index: int) -> int:
    above = range(index - 1, max(index - STEP_REACH, -1), -1)
    return next((each for each in above if says(Means.STEP, log.line(each))), 0)


def _verdict(log: Log, marks: Marks) -> int | None:
    """The first that stands: later steps run only to clean up or to report."""
    undone = max((each.at for each in marks[Means.SUCCEEDED] if each.is_final), default=-1)
    finals = [each.at for each in marks[Means.FAILED] if each.is_final and each.at > undone]
    cleanups = marks.lines(Means.CLEANUP)
    for error in marks.lines(Means.STEP_ERROR):
        if finals and error >= finals[0]:
            break
        # One that the step's own end does not follow was retried, or only annotates a line.
        end = _next_step(log, cleanups, error, STEP_TAIL)
        if error > undone and end is not None and not (finals and finals[0] < end):
            below = range(error + 1, end)
            if not any(says(Means.HANDLED, log.line(each)) for each in below):
                return error
    return finals[0] if finals else None


def _next_step(log: Log, cleanups: list[int], index: int, reach: int) -> int | None:
    for each in range(index + 1, index + 1 + reach):
        if each == len(log) or each in cleanups or says(Means.STEP, log.line(each)):
            return each
    return None
