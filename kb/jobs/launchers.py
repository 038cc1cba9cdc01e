"""How each process ended, once what its launcher says of it is added to its own lines."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from kb.jobs.attempts import shows_progress
from kb.jobs.fates import FAULTY, VICTIMS, read_last_lines
from kb.jobs.identity import Process, Roster
from kb.jobs.remarks import NOT_ITS_OWN, REPORTS, SUFFERING, Remark
from kb.jobs.sources import Source
from kb.jobs.speakers import NOBODY

# Linux's numbers, whatever system reads the log. A status is negative for a signal.
_SIGNALS = {"SIGHUP": 1, "SIGINT": 2, "SIGABRT": 6, "SIGKILL": 9, "SIGTERM": 15}
_SIGNALS |= {"Aborted": 6, "Killed": 9, "Out Of Memory": 9, "Terminated": 15}
_ANY_OTHER_SIGNAL = 11
_ASKED_TO_END = (-1, -2, -15)
_ABORTED, _KILLED = -6, -9
_AFTER_AN_EXCEPTION = (None, 1, _ABORTED)
_SHELL_SIGNALS = range(129, 160)  # a shell gives 128 and the signal's number


def decide_fates(roster: Roster) -> None:
    for process in (*roster.workers, *roster.strangers, *roster.unowned.values()):
        read_last_lines(process)
    is_cancelled = bool(roster.cancellations)
    for process in roster.workers:
        _apply_reports(process, is_cancelled)
    _note_the_put_down(roster)
    reporters = {each.line: source for source in roster.unowned for each in source.remarks}
    exits = defaultdict(list)
    for process in roster.workers:
        if process.state in FAULTY and not process.error and process.last_word:
            exits[reporters[process.last_word]].append(process)
    for source, unexplained in exits.items():
        _explain_exits(unexplained, source, roster.unowned[source])


def _status_in(report: Remark) -> int | None:
    if name := report.facts.get("signal_name"):
        return -_SIGNALS.get(name, _ANY_OTHER_SIGNAL)
    if number := report.number("signal"):
        return -number
    status = report.number("status")
    return 128 - status if status is not None and status in _SHELL_SIGNALS else status


def _apply_reports(process: Process, is_cancelled: bool) -> None:
    said = {each.says: each for each in process.reports}
    report = said.get("failed_first") or said.get("exited") or said.get("terminated")
    if report is None or process.state in VICTIMS:
        return
    status = process.status = _status_in(report)
    was_told = is_cancelled or "terminated" in said
    is_put_down = (
        report.says == "terminated"
        or (status in _ASKED_TO_END and (was_told or "failed_first" not in said))
        or (status == _KILLED and "terminated" in said and "failed_first" not in said)
        or (status == _KILLED and is_cancelled)
        or (status == _ABORTED and bool(process.saying("bystander")))
    )
    if is_put_down:
        if process.state not in ("failed", "completed"):
            process.state, process.last_word = "terminated", report.line
    elif status == 0:
        process.state, process.last_word = "completed", process.last_word or report.line
    elif process.state == "failed" and (status != _KILLED or process.is_certain):
        process.is_certain = True
    elif status is None and report.rule.get("quotes") == "true":
        process.state, process.last_word = "unknown", report.line  # the quote is cut off
    else:
        process.state = "killed" if status is not None and status < 0 else "failed"
        process.last_word, process.error, process.is_certain = report.line, (), True


def _note_the_put_down(roster: Roster) -> None:
    """A launcher may name those that it ends only by IDs that they never printed."""
    ended = [p for p in roster.strangers if any(each.says == "terminated" for each in p.reports)]
    silent = [each for each in roster.workers if each.state == "silent"]
    for process in silent if len(ended) >= len(silent) else ():
        process.state = "terminated"


def _explain_exits(exited: Sequence[Process], source: Source, rest: Process) -> None:
    """What a process printed before it exited may name no rank."""
    raisers = [each for each in exited if each.status in _AFTER_AN_EXCEPTION]
    if suffered := rest.saying(*SUFFERING):
        victims = max(Counter(each.rule["name"] for each in suffered).values())
        is_clear = victims >= len(raisers) and rest.state in VICTIMS
        is_clear = is_clear and not (rest.saying("mismatch") or _has_other_exception(rest, source))
        for process in raisers:
            process.state = rest.state if is_clear else "unknown"
            process.remarks += suffered[:1] if is_clear else []
    elif unseen := [each for each in raisers if _spoke_before_the_start(each, source)]:
        for process in unseen:
            process.state = "unknown"
    elif rest.state == "failed":
        errors = (each for index in rest.lines[source] for each in source.errors.get(index, ()))
        printings = sum(each.identity == rest.error for each in errors)
        speakers = [each for each in exited if each.status != _KILLED]
        for process in speakers:
            process.error = rest.error
            if len(speakers) == 1 and printings > 1 and process.state == "failed":
                process.state = "unknown"  # others printed it too, before they were put down
            elif printings >= len(speakers) and (process.state == "failed" or rest.is_certain):
                process.last_word = rest.last_word
    elif not _shows_their_output(source):
        for process in raisers:
            if process.status is not None and not any(each.owner for each in process.lines):
                process.state = "unknown"


def _spoke_before_the_start(process: Process, source: Source) -> bool:
    """A log's tail may begin among the victims' tracebacks, past this one's."""
    first = next((each.line.place for each in source.remarks if each.says in SUFFERING), None)
    reported = min(each.line.place for each in process.reports)
    has_spoken = any(
        each is not source or index < reported
        for each, its in process.lines.items()
        for index in its
    )
    if first is None or process.status != 1 or has_spoken:
        return False
    # Where the launcher labels every line, a process with none has lost them.
    is_labelled = source.speakers.get(first, NOBODY).local is not None
    return is_labelled or not _shows_output_before(source, first)


def _shows_their_output(source: Source) -> bool:
    """If only the launcher's summary was pasted, a victim's exit looks like a culprit's."""
    first = min(each.line.place for each in source.remarks if each.says in REPORTS)
    return _shows_output_before(source, first)


def _shows_output_before(source: Source, first: int) -> bool:
    return any(
        each.says == "identity" and each.line.place < first for each in source.remarks
    ) or any(shows_progress(source, index) for index in source.speakers if index < first)


def _has_other_exception(rest: Process, source: Source) -> bool:
    excused = {each.line.place for each in rest.saying(*NOT_ITS_OWN)}
    since = rest.last_progress.place if rest.last_progress else -1
    lines = (i for i in rest.lines.get(source, ()) if i > since and i not in excused)
    errors = (each for index in lines for each in source.errors.get(index, ()))
    return any(each.is_exception and not each.wrappers for each in errors)
