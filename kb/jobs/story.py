"""The courses of all of a job's logs. One file's error may be outlived in another."""

import re
from collections.abc import Sequence

from kb.jobs.course import Course, Usual
from kb.jobs.marks import FROM_OUTSIDE, Means
from kb.signatures.log import Log
from kb.signatures.messages import Message, Severity

_ATTEMPT = re.compile(r"(?:^|/)(?:attempt|restart|try)[_=-]?(\d{1,4})(?=[/.])")
_STREAM = re.compile(r"(?<![a-z])(?:std)?(?:out|err)(?:or|put)?(?![a-z])")


class Story:
    """It needs no cases, so that they can be matched against the errors at the end."""

    def __init__(
        self, logs: Sequence[Log], baseline: Sequence[Log] = (), exit_status: int | None = None
    ) -> None:
        self.logs, self.exit_status = logs, exit_status
        usual = Usual(baseline)
        self._courses = {log: Course(log, usual, has_failed=bool(exit_status)) for log in logs}
        everything = list(self._courses.values())
        self.has_completed = exit_status == 0 or (
            not exit_status and any(each.has_completed for each in everything)
        )
        self.courses = [] if exit_status == 0 else _still_open(everything, self.has_completed)
        self._open = {each.log for each in self.courses}

    def course_of(self, log: Log) -> Course:
        return self._courses[log]

    def went_on_from(self, log: Log, message: Message) -> bool:
        """Unless the same message is among the errors at the end."""
        course = self._courses[log]
        if log not in self._open:
            return True
        if any(each is message or each.identity == message.identity for each in course.errors):
            return False
        return course.went_on_from(message)

    def is_past(self, log: Log, index: int) -> bool:
        """The job went on from all that this very line says."""
        course = self._courses[log]
        if log not in self._open:
            return False  # no other line of it is any better
        if index < max(course.start, course.survival.last_stretch) and not course.errors_on(index):
            return True
        return all(map(course.went_on_from, log.messages_on(index)))


def _still_open(courses: list[Course], has_completed: bool) -> list[Course]:
    """Without the logs whose last errors the job has left behind."""
    attempts = {each: int(m[1]) for each in courses if (m := _ATTEMPT.search(each.log.name))}
    last = max(attempts.values(), default=0)
    courses = [each for each in courses if attempts.get(each, last) == last]
    if not has_completed or len(courses) < 2:
        return courses
    done = [each for each in courses if each.has_completed and not each.is_declared_failed]
    if any(mark.is_final for each in done for mark in each.marks[Means.SUCCEEDED]):
        return [each for each in courses if each in done or each.step]
    if last and any(each in attempts for each in done):
        # The launcher's log may end with its word on an earlier attempt.
        courses = [each for each in courses if each in attempts or _is_fatal(each)]
    if not done or any(each.is_declared_failed for each in courses):
        return courses
    twins = {_STREAM.sub("", each.log.name) for each in done}
    return [
        each
        for each in courses
        if each in done or (_is_fatal(each) and not _is_outlived_by_twin(each, twins))
    ]


def _is_fatal(course: Course) -> bool:
    return any(
        each.severity is Severity.RAISED and not course.is_verdict(each) and not each.in_error_stack
        for each in course.errors
    )


def _is_outlived_by_twin(course: Course, finished: set[str]) -> bool:
    """Standard error shows no progress, even where standard output goes on to the end."""
    if _STREAM.sub("", course.log.name) not in finished:
        return False
    if course.marks.lines(*FROM_OUTSIDE):
        return False
    raised = [each for each in course.errors if each.is_exception or each.is_crash]
    return not raised or course.survival.was_caught(raised[-1])
