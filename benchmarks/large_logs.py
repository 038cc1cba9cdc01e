"""Time and memory of a match on large logs, against one `re.sub` pass over the same text."""

import random
import re
import string
from collections.abc import Callable
from functools import partial

from benchmarks.catalogue import generate_records, progress_lines
from benchmarks.harness import median_times, peak_memory, report, scratch_portal, store
from kb.logs.log_file import LogFile

MB = 10**6


def _repeated_errors(size: int) -> str:
    line = (
        "[ERROR] RUNTIME({0},python):2026-03-02-10:11:12.{1:03}.000 [stream.cc:693]{0} "
        "GetError:Stream Synchronize failed, stream_id={1} retCode=0x91, [stream failed].\n"
    )
    return "".join(line.format(4000 + n % 8, n % 999) for n in range(size // len(line)))


def distinct_errors(size: int) -> str:
    chance = random.Random(1)
    line = "[ERROR] 2026-03-02 10:11:12 [worker.py:88] request {} failed: {}_weight is invalid\n"

    def name() -> str:
        return "".join(chance.choices(string.ascii_lowercase, k=9))

    return "".join(line.format(name(), name()) for _ in range(size // (len(line) + 14)))


def _unbroken(size: int) -> str:
    return progress_lines(size).replace("\n", " ")


def _random_words(size: int) -> str:
    chance = random.Random(1)
    return "".join(chance.choices(string.ascii_lowercase * 3 + " " * 12 + "\n", k=size))


def _tiny_lines(size: int) -> str:
    chance = random.Random(1)
    return "\n".join(
        map(
            "".join,
            zip(*[iter(chance.choices(string.ascii_lowercase, k=size * 3 // 4))] * 3, strict=False),
        )
    )


def _in_files(text: str, files: int) -> list[LogFile]:
    lines = text.splitlines(keepends=True)
    return [LogFile("".join(lines[each::files]), f"{each}.log") for each in range(files)]


KINDS: dict[str, Callable[[int], str]] = {
    "progress lines": progress_lines,
    "one unbroken line": _unbroken,
    "one error, repeated": _repeated_errors,
    "all-distinct errors": distinct_errors,
    "random words": _random_words,
    "tiny lines": _tiny_lines,
}
_ALSO_IN_FILES = ("all-distinct errors", "random words")


def _with_failure(filler: str, failure: str, position: float) -> str:
    separator = "\n" if "\n" in filler else " "
    cut = filler.find(separator, int((len(filler) - 200) * position)) + 1
    return filler[:cut] + failure.replace("\n", separator) + separator + filler[cut:]


def main() -> None:
    with scratch_portal():
        from kb.matching import match_log

        records = list(generate_records(1000))
        store(records)
        written = next(each for each in records if "signature" in each)
        derived = next(each for each in records if "signature" not in each)
        for kind, make in KINDS.items():
            filler = make(10 * MB)
            trials = [(case, place) for case in (written, derived) for place in (0, 0.5, 1)]
            found = sum(
                any(
                    (match.case.slug, match.confidence) == (case["slug"], "sure")
                    for match in match_log(_with_failure(filler, case["logs"][0], place)).matches
                )
                for case, place in trials
            )
            log = _with_failure(filler, derived["logs"][0], 0.5)
            triple = _with_failure(make(30 * MB), derived["logs"][0], 0.5)
            jobs = {"10": partial(match_log, log), "30": partial(match_log, triple)}
            reference = partial(re.sub, r"0x[0-9a-f]+|\d+", "0", log)
            times = median_times({**jobs, "re": reference}, rounds=3)
            ratio, growth = times["10"] / times["re"], times["30"] / times["10"]
            memory = peak_memory(jobs["30"])
            memory_growth = memory / peak_memory(jobs["10"])
            report(f"{kind}: failure found (start, middle, end)", f"{found}/6", "6/6", found == 6)
            report(
                f"{kind}: 10 MB / re.sub", f"{times['10']:.2f} s, {ratio:.1f}x", "<= 5x", ratio <= 5
            )
            if kind in _ALSO_IN_FILES:
                spread = median_times(
                    {"files": partial(match_log, _in_files(log, 200)), "re": reference}, rounds=3
                )
                ratio = spread["files"] / spread["re"]
                report(f"{kind}: in 200 files / re.sub", f"{ratio:.1f}x", "<= 5x", ratio <= 5)
            report(f"{kind}: time, 30 MB / 10 MB", f"{growth:.1f}x", "~3x", growth < 4)
            figure = f"{memory / MB:.0f} MB, {memory_growth:.1f}x"
            report(f"{kind}: memory, 30 MB / 10 MB", figure, "~3x", memory_growth < 4)


if __name__ == "__main__":
    main()
