"""Workers that only seem silent, as the place where they would have complained is not here."""

import re
from collections.abc import Sequence

from kb.jobs.fates import VICTIMS
from kb.jobs.identity import Process
from kb.jobs.rank_thresholds import COMPARED_VICTIMS
from kb.jobs.remarks import Line

_DIGITS = re.compile(r"\d+")


def mark_the_unheard(workers: Sequence[Process]) -> None:
    victims = [each for each in workers if each.state in VICTIMS]
    are_errors_apart = any("errors" in source.facts for each in workers for source in each.lines)
    for process in workers if victims else ():
        if process.state not in ("silent", "unknown", "failed"):
            continue
        lacks_file = process.state == "silent" and are_errors_apart and has_only_output(process)
        if lacks_file or _stops_in_traceback(process) or is_cut_off(process, victims):
            process.state, process.is_certain = "missing", False


def is_unheard(process: Process) -> bool:
    """Only a part of its log is here, or only its launcher's word that it raised something."""
    is_partial = process.state == "missing" and any(process.lines.values())
    return is_partial or (process.state == "unknown" and process.status == 1)


def has_only_output(process: Process) -> bool:
    return bool(process.lines) and all(
        "output" in each.facts and "errors" not in each.facts for each in process.lines
    )


def _stops_in_traceback(process: Process) -> bool:
    """The exception that ended it is not shown, and may be a victim's."""
    openings, word = [each.line for each in process.saying("uncaught")], process.last_word
    if not openings or not word or (process.status or 0) < 0 or process.saying("fault"):
        return False
    is_earlier = word.log is openings[0].log and word.place < openings[0].place
    return process.state == "silent" or is_earlier


def is_cut_off(process: Process, victims: Sequence[Process]) -> bool:
    """It stops within a line that is known to go on. A last line end alone is often left out."""
    for source, indexes in process.lines.items():
        log, last = source.log, len(source.log) - 1
        if not log.ends_within_line or last not in indexes[-1:]:
            continue
        if process.is_certain and process.last_word != Line(log, last):
            continue
        start = _form(log.line(last))
        others = [source, *(each for p in victims[:COMPARED_VICTIMS] for each in p.lines)]
        lines = (each.log.line(i) for each in dict.fromkeys(others) for i in each.speakers)
        if any(each != start and each.startswith(start) for each in map(_form, lines)):
            return True
    return False


def _form(line: str) -> str:
    return _DIGITS.sub("0", line).rstrip()
