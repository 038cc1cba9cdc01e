"""Finds the worker that differs from the rest, where all of them only waited."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence

from kb.jobs.attempts import shows_progress
from kb.jobs.clocks import moment_in, on_one_scale
from kb.jobs.identity import Process
from kb.jobs.rank_thresholds import MAX_OPERATIONS_APART, MIN_MAJORITY
from kb.jobs.remarks import Line, Remark
from kb.jobs.waits import Directory

_STEP = re.compile(r"(?i)(?<![a-z])(epoch|step|iter)(?:ation|s)?['\"]?[ :=\[]{1,12}(\d{1,12})")

# Those that differ, each with a line of its own and then one of the rest's.
Odd = dict[Process, list[Line]]


def _minority(values: Mapping[Process, Hashable]) -> list[Process]:
    if not values:
        return []
    usual, count = Counter(values.values()).most_common(1)[0]
    is_clear = count >= MIN_MAJORITY and 2 * count > len(values)
    return [each for each, value in values.items() if value != usual] if is_clear else []


def _set_against(odd: Sequence[Process], lines: Mapping[Process, Line]) -> Odd:
    rest = lines.keys() - odd
    usual = [line for process, line in lines.items() if process in rest][:1]
    return {process: [lines[process], *usual] for process in odd}


def with_other_setting(workers: Sequence[Process]) -> Odd:
    """A setting on which all must agree counts only if it bears on what timed out."""
    stages = {remark.stage for each in workers for remark in each.saying("timed_out")}
    settings: dict[str, dict[Process, Remark]] = defaultdict(dict)
    for process in workers:
        for remark in process.saying("setting"):
            if remark.stage in stages:
                settings[remark.rule["name"]][process] = remark
    for remarks in settings.values():
        if odd := _minority({each: remark.facts.get("value") for each, remark in remarks.items()}):
            return _set_against(odd, {each: remark.line for each, remark in remarks.items()})
    return {}


def in_other_operation(victims: Sequence[Process], directory: Directory) -> Odd:
    """Within a group: those at an earlier operation than the rest, or in one of another kind."""
    groups: dict[tuple[str, str], dict[Process, Remark]] = defaultdict(dict)
    for process in victims:
        for remark in process.saying("operation"):
            group = directory.group_of(process, remark)
            key = remark.facts.get("group", "") if group is None else group
            groups[remark.rule["name"], key].setdefault(process, remark)
    for remarks in sorted(groups.values(), key=len, reverse=True):
        numbers = {p: n for p, r in remarks.items() if (n := r.number("sequence")) is not None}
        lowest = min(numbers.values(), default=0)
        odd = [each for each, number in numbers.items() if number == lowest]
        is_near = any(0 < each - lowest <= MAX_OPERATIONS_APART for each in numbers.values())
        if not is_near or (2 * len(odd) >= len(numbers) and (len(odd), len(numbers)) != (1, 2)):
            odd = []
        kinds = {p: r.facts["operation"] for p, r in remarks.items() if "operation" in r.facts}
        if odd := odd or _minority(kinds):
            return _set_against(odd, {each: remark.line for each, remark in remarks.items()})
    return {}


def behind_the_rest(candidates: Sequence[Process], workers: Sequence[Process]) -> Odd:
    """The one candidate whose last step is earlier than that of every other worker."""
    lines = {each: each.last_progress for each in workers if each.last_progress}
    steps = {each: _STEP.findall(line.text) for each, line in lines.items()}
    if len(lines) < len(workers) or len({tuple(n for n, _ in its) for its in steps.values()}) != 1:
        return {}
    counts = {each: [int(number) for _, number in its] for each, its in steps.items()}
    lowest = min(counts.values())
    last = [each for each, its in counts.items() if its == lowest]
    if len(last) != 1 or last[0] not in candidates:
        return {}
    # The others cannot have gone far without it, so then it is its log that stops short.
    is_short = any(_steps_beyond(lowest, each) > 1 for each in candidates)
    return {} if is_short else _set_against(last, lines)


def _steps_beyond(step: list[int], process: Process) -> int:
    own = ((source, index) for source, indexes in process.lines.items() for index in indexes)
    lines = (source.log.line(index) for source, index in own if shows_progress(source, index))
    counts = {tuple(int(number) for _, number in _STEP.findall(each)) for each in lines}
    return sum(len(each) == len(step) and each > tuple(step) for each in counts)


def came_late(victims: Sequence[Process]) -> Odd:
    """The one that began to wait only after the first had given up.

    It must be late by the clocks as they are, and also once they are set by the time of joining.
    """
    timeouts = {each: its[0] for each in victims if (its := each.saying("timed_out"))}
    stages = {each.stage.replace("join", "link") for each in timeouts.values()}
    limits = [
        seconds
        for process in timeouts
        for remark in process.saying("limit")
        if {remark.stage} == stages and (seconds := remark.number("seconds"))
    ]
    lines = {process: remark.line for process, remark in timeouts.items()}
    times = _times(lines)
    if not limits or len(times) < len(victims):
        return {}
    joined = _times({p: its[0].line for p in timeouts if (its := p.saying("identity"))})
    scales = [times]
    if len(joined) == len(times) and all(each.stage != "join" for each in timeouts.values()):
        scales.append({each: times[each] - joined[each] for each in times})
    late = set(times)
    for scale in scales:
        given_up = min(scale.values()) + max(limits)
        late &= {each for each, time in scale.items() if time > given_up}
    return _set_against(list(late), lines) if len(late) == 1 else {}


def _times(lines: Mapping[Process, Line]) -> dict[Process, float]:
    return on_one_scale(
        {p: moment for p, line in lines.items() if (moment := moment_in(line.text))}
    )
