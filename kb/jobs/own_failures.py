"""Which of the workers that failed or were killed are to blame, and which only followed."""

from collections import Counter
from collections.abc import Collection, Sequence

from kb.jobs.clocks import moment_in, on_one_scale
from kb.jobs.fates import FAULTY
from kb.jobs.identity import Process, Roster
from kb.jobs.rank_thresholds import LIKE_TERMS, MIN_MAJORITY


def leading_failures(
    roster: Roster, victims: Sequence[Process], awaited: Collection[Process]
) -> list[Process] | None:
    """None where no worker failed by itself; empty where the fault is common to all."""
    workers = roster.workers
    failed = _before_the_victims([p for p in workers if p.state in FAULTY], victims, awaited)
    if not failed:
        return None
    alike = Counter(map(_manner, failed))
    if certain := {_manner(each) for each in failed if each.is_certain}:
        failed = [each for each in failed if _manner(each) in certain]
    else:
        failed = [each for each in failed if each in awaited] or failed
    usual = max(map(_manner, failed), key=alike.__getitem__)
    if alike[usual] >= MIN_MAJORITY:
        odd = [each for each in failed if _manner(each) != usual]
        is_minority = bool(victims) and 2 * len(failed) <= len(workers)
        if 0 < len(odd) < alike[usual]:
            failed = odd
        elif not is_minority and len(victims) < len(failed):
            return []
    if len(failed) == len(workers) > MIN_MAJORITY:
        return []
    unplaced = {_manner(each) for each in roster.strangers if each.state == "failed"}
    is_shared = any(_manner(each) in unplaced or each.saying("echoed") for each in failed)
    return [] if is_shared and not victims else failed


def _before_the_victims(
    failed: list[Process], victims: Sequence[Process], awaited: Collection[Process]
) -> list[Process]:
    """Errors that a library logs while the job is taken down are consequences."""
    doubtful = [each for each in failed if not each.is_certain and each not in awaited]
    if not doubtful or not victims:
        return failed
    words = {each: each.last_word for each in (*doubtful, *victims) if each.last_word}
    times = on_one_scale({p: m for p, line in words.items() if (m := moment_in(line.text))})
    first = min((times[each] for each in victims if each in times), default=None)
    late = {each for each in doubtful if first is not None and times.get(each, first) > first}
    return [each for each in failed if each not in late]


def _manner(process: Process) -> tuple[str, ...]:
    """Only an error's start counts: its end holds each rank's own values, or is cut off."""
    return process.error[:LIKE_TERMS] or (process.state,)
