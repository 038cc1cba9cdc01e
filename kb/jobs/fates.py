"""How each process ended, by its own last lines and by what its launcher says of it."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime

from kb.jobs.attempts import shows_progress
from kb.jobs.clocks import first_moment, moment_in, seconds_between
from kb.jobs.identity import Process, Roster
from kb.jobs.job import State
from kb.jobs.rank_thresholds import LAST_WORDS, SURVIVAL_LINES
from kb.jobs.remarks import SUFFERING, Line, Remark
from kb.jobs.sources import Source
from kb.signatures import formats
from kb.signatures.findings import Finding, choose_cause
from kb.signatures.messages import Message, Severity

VICTIMS: tuple[State, ...] = ("timed_out", "disconnected")
FAULTY: tuple[State, ...] = ("failed", "killed")

_ENDED_WITH = SUFFERING | {
    "fault",
    "accuses",
    "operation",
    "joined",
    "uncaught",
    "killed",
    "echoed",
}
_WHILE_HANDLING = re.compile(r"During handling of the above exception")
# Linux's numbers, whatever system reads the log.
_SIGNALS = {"SIGHUP": 1, "SIGINT": 2, "SIGKILL": 9, "SIGTERM": 15, "Terminated": 15}
_SIGNALS |= {"Killed": 9, "Out Of Memory": 9}
_CRASH = 11  # stands for any other signal
_ASKED_TO_END = (-1, -2, -15)
_KILLED = -9
_SHELL_SIGNALS = range(129, 160)  # a shell gives 128 and the signal's number


def decide_fates(roster: Roster) -> None:
    for process in (*roster.workers, *roster.strangers, *roster.unowned.values()):
        _read_last_lines(process)
    is_cancelled = any(
        each.says == "cancelled" for rest in roster.unowned.values() for each in rest.reports
    )
    by_log = {id(source.log): source for source in roster.unowned}
    for process in roster.workers:
        _apply_reports(process, is_cancelled)
    _note_the_put_down(roster)
    exits: dict[Source, list[Process]] = {}
    for process in roster.workers:
        if process.state in FAULTY and not process.error and process.last_word:
            exits.setdefault(by_log[id(process.last_word.log)], []).append(process)
    for source, unexplained in exits.items():
        _explain_exits(unexplained, source, roster)


def _note_the_put_down(roster: Roster) -> None:
    """A launcher may name those that it ends only by IDs that they never printed."""
    ended = [p for p in roster.strangers if any(each.says == "terminated" for each in p.reports)]
    silent = [each for each in roster.workers if each.state == "silent"]
    for process in silent if len(ended) >= len(silent) else ():
        process.state = "terminated"


def _read_last_lines(process: Process) -> None:
    """Leaves it only the remarks on trouble that it did not go on from."""
    if not any(process.lines.values()):
        return
    by_log: dict[int, list[Remark]] = {}
    for remark in process.remarks:
        by_log.setdefault(id(remark.line.log), []).append(remark)
    ends = {s: _last_stretch(process, s, by_log.get(id(s.log), [])) for s in process.lines}
    resumed = _resumed_at(process)
    last = {
        Line(source.log, index)
        for source, indexes in ends.items()
        for index in indexes
        if not resumed or not _is_before(source.log.line(index), resumed)
    }
    process.remarks = [r for r in process.remarks if r.says not in _ENDED_WITH or r.line in last]
    suffered, faults = process.saying(*SUFFERING), process.saying("fault")
    excused = {each.line for each in process.saying("aside", *SUFFERING)}
    errors = [
        (line, message)
        for source, indexes in ends.items()
        for line, message in _errors_among(source, indexes)
        if line in last and line not in excused
    ]
    if faults and not suffered and _fail(process, errors, is_certain=True):
        return
    if faults and not (suffered and _precedes(suffered[0].line, faults[0].line)):
        at_fault = [(line, each) for line, each in errors if line == faults[0].line]
        _fail(process, at_fault, is_certain=True)
        process.state, process.last_word = "failed", faults[0].line
        process.error = process.error or (faults[0].rule["name"],)
    elif suffered and not _fail(process, _being_handled(errors, suffered[0]), is_certain=True):
        timeouts = process.saying("timed_out")
        process.state = "timed_out" if timeouts else "disconnected"
        process.last_word = (timeouts or suffered)[0].line
    elif not suffered and not _fail(process, errors, is_certain=bool(process.saying("uncaught"))):
        finished = [each.line for each in process.saying("finished") if each.line in last]
        process.state = "unknown" if errors else "completed" if finished else "silent"
        source, indexes = max(process.lines.items(), key=lambda pair: len(pair[1]))
        process.last_word = finished[-1] if finished else Line(source.log, indexes[-1])
    if (kills := process.saying("killed")) and not suffered and not process.is_certain:
        process.state, process.last_word = "killed", kills[-1].line
        process.error, process.is_certain = ("killed",), True


def _last_stretch(process: Process, source: Source, remarks: Sequence[Remark]) -> list[int]:
    """Its lines since it last went on."""
    indexes = process.lines[source]
    places: dict[str, list[int]] = {"uncaught": [], "identity": [], "finished": []}
    for remark in remarks:
        places.get(remark.says, []).append(remark.line.place)
    troubled = {each.line.place for each in remarks if each.says in _ENDED_WITH}
    limit = len(source.log)
    if places["uncaught"]:
        # Buffered output is written after the traceback that ended the process.
        end, starts = places["uncaught"][-1], places["identity"]
        is_rerun = bool(starts) and starts[0] < end < starts[-1]
        limit = limit if is_rerun or max(places["finished"], default=0) > end else end
    records = 0
    for position in reversed(range(len(indexes))):
        index = indexes[position]
        if index in troubled or index in source.errors:
            if records >= SURVIVAL_LINES and not _is_final(source, index, troubled):
                return indexes[position + 1 :]
            records = 0
        elif index < limit and index in places["finished"]:
            return indexes[position:]
        elif index < limit and shows_progress(source, index):
            process.last_progress = Line(source.log, index)
            return indexes[position + 1 :]
        elif index < limit and source.errors and records < SURVIVAL_LINES:
            records += formats.level_in(formats.strip_prefix(source.log.line(index))[0]) == "INFO"
    return indexes


def _is_final(source: Source, index: int, troubled: set[int]) -> bool:
    """A library goes on logging while its process is taken down."""
    return index in troubled or any(each.in_error_stack for each in source.errors[index])


def _resumed_at(process: Process) -> datetime | None:
    """Errors may be in one file and the signs of going on in another."""
    lines = [each.line for each in process.saying("recovered")]
    if process.last_progress and len(process.lines) > 1:
        lines.append(process.last_progress)
    return max(filter(None, (moment_in(each.text) for each in lines)), default=None)


def _is_before(text: str, moment: datetime) -> bool:
    own = moment_in(text)
    return own is not None and seconds_between(own, moment) > 0


def _precedes(one: Line, other: Line) -> bool:
    if one.log is other.log:
        return one.place < other.place
    moment = moment_in(other.text)
    return moment is not None and _is_before(one.text, moment)


def _errors_among(source: Source, indexes: Sequence[int]) -> Iterator[tuple[Line, Message]]:
    last_words = indexes[-LAST_WORDS:] if source.owner is None and source.errors else ()
    for index in indexes:
        messages = source.errors.get(index, ())
        if not messages and index in last_words:
            messages = source.log.messages_on(index)
        for message in messages:
            if message.severity >= Severity.LOGGED and message.clauses:
                yield Line(source.log, index), message


def _fail(process: Process, errors: Sequence[tuple[Line, Message]], *, is_certain: bool) -> bool:
    if is_certain and (uncaught := process.saying("uncaught")):
        errors = [each for each in errors if not _precedes(each[0], uncaught[0].line)] or errors
    lines = {Finding(line.log, message): line for line, message in errors}
    if cause := choose_cause(lines):
        process.state, process.last_word = "failed", lines[cause]
        process.error, process.is_certain = cause.message.identity or ("",), is_certain
    return cause is not None


def _being_handled(
    errors: Sequence[tuple[Line, Message]], suffered: Remark
) -> list[tuple[Line, Message]]:
    """An exception of its own, after which a barrier in a `finally` timed out."""
    log, end = suffered.line
    return [
        (line, message)
        for line, message in errors
        if line.log is log
        and line.place < end
        and message.is_exception
        and not message.text.startswith("RuntimeError")
        and any(_WHILE_HANDLING.search(log.line(i)) for i in range(line.place, end)[:4])
    ]


def exit_status(report: Remark) -> int | None:
    """Negative for a signal."""
    if name := report.facts.get("signal_name"):
        return -_SIGNALS.get(name, _CRASH)
    if number := report.number("signal"):
        return -number
    status = report.number("status")
    return 128 - status if status is not None and status in _SHELL_SIGNALS else status


def _apply_reports(process: Process, is_cancelled: bool) -> None:
    said = {each.says: each for each in process.reports}
    report = said.get("failed_first") or said.get("exited") or said.get("terminated")
    if report is None or process.state in VICTIMS:
        return
    status = exit_status(report)
    was_told = is_cancelled or "terminated" in said
    is_put_down = report.says == "terminated" or (
        status in _ASKED_TO_END and (was_told or "failed_first" not in said)
    )
    if is_put_down or (status == _KILLED and was_told):
        if process.state != "failed":
            process.state = "completed" if process.state == "completed" else "terminated"
            process.last_word = report.line
    elif status == 0:
        process.state, process.last_word = "completed", process.last_word or report.line
    elif process.state == "failed" and (status != _KILLED or process.is_certain):
        process.is_certain = True
    else:
        process.state = "killed" if status is not None and status < 0 else "failed"
        process.last_word, process.error, process.is_certain = report.line, (), True


def _explain_exits(unexplained: Sequence[Process], source: Source, roster: Roster) -> None:
    """What a process printed before it exited may name no rank."""
    rest = roster.unowned[source]
    suffered = rest.saying(*SUFFERING)
    has_own_error = rest.state == "failed" or _has_other_exception(rest, source)
    for process in unexplained:
        reports = (exit_status(each) for each in process.reports)
        if _KILLED in reports or (process.state == "killed" and not suffered):
            continue
        if suffered and (has_own_error or rest.saying("mismatch")):
            process.state = "unknown"
        elif suffered:
            # There may be fewer victims' lines than exits, and nothing says whose they are.
            is_one = len(suffered) >= len(unexplained)
            process.state = rest.state if is_one and rest.state in VICTIMS else "unknown"
            process.remarks += suffered[:1] if is_one else []
        elif has_own_error and rest.last_word:
            printings = sum(
                any(each.identity == rest.error for each in source.errors.get(index, ()))
                for index in rest.lines[source]
            )
            process.error = rest.error
            if len(unexplained) == 1 and printings > 1:
                process.state = "unknown"  # others printed it too, before they were put down
            elif len(unexplained) == 1 or printings >= len(unexplained):
                process.last_word = rest.last_word


def _has_other_exception(rest: Process, source: Source) -> bool:
    excused = {each.line.place for each in rest.saying("aside", *SUFFERING)}
    lines = (index for index in rest.lines.get(source, ()) if index not in excused)
    errors = (each for index in lines for each in source.errors.get(index, ()))
    return any(each.is_exception and not each.wrappers for each in errors)


def ended_at(process: Process) -> datetime | None:
    """A traceback has no time of its own, so the last one before it stands in."""
    if process.last_word is None:
        return None
    log, end = process.last_word
    own = (i for s, indexes in process.lines.items() if s.log is log for i in reversed(indexes))
    return moment_in(process.last_word.text) or first_moment(log.line(i) for i in own if i < end)
