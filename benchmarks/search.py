"""Search time at 10,000 cases, filters, slips and highlighting included.

python -m benchmarks.search [--cases N]

With FAULTBOOK_SEARCH_URL set it measures OpenSearch, and replaces the index of that name.
"""

import time
from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from statistics import median

from benchmarks.catalogue import generate_records
from benchmarks.harness import median_times, report, scratch_portal, store

TARGET_SECONDS = 0.05
ROUNDS = 15
NEAR_LINE = (
    "RuntimeError: NPU function error: call aclnnInplaceCopy failed, error code is 561103, "
    "the kernel cannot be found for this data type on device 0, see the plog for details"
)
# Label: the query and its filters.
QUERIES: dict[str, tuple[str, dict[str, str]]] = {
    "one word that every case has": ("error", {}),
    "five words that every case has": ("npu function error call failed", {}),
    "three words": ("cannot load library", {}),
    "a question": ("why does import torch_npu fail with an undefined symbol", {}),
    "Chinese without spaces": ("找不到动态库导致加载失败", {}),
    "both languages": ("mindspore 算子不支持", {}),
    "part of an identifier": ("matmu", {}),
    "two slips": ("undefnied symbl", {}),
    "component and status": ("failed", {"component": "cann", "status": "suggested"}),
    "version, with a slip": ("opertor failed", {"version": "cann 8.0.RC2"}),
}


def measure() -> None:
    from kb.models import Case
    from kb.search import Filters, rebuild_index, search_cases

    start = time.perf_counter()
    count = rebuild_index()
    print(f"{count:,} cases indexed in {time.perf_counter() - start:.1f} s", flush=True)
    # A portal in use has had edits since, which the index holds apart.
    for case in Case.objects.all()[:10]:
        case.save()

    searches = {
        label: partial(search_cases, query, filters=Filters.of(filters))
        for label, (query, filters) in QUERIES.items()
    }
    searches["cases near a cause line"] = partial(search_cases, NEAR_LINE, any_word=True, limit=5)
    totals = {label: search().total for label, search in searches.items()}
    if empty := [label for label, total in totals.items() if not total]:
        raise SystemExit(f"Nothing was found for: {', '.join(empty)}")
    scan: Callable[[], object] = Case.objects.filter(symptom__icontains="symbol").count
    times = median_times({**searches, "scan": scan}, ROUNDS)
    scan_time = times.pop("scan")
    print(f"The yardstick is one LIKE over the cases' symptoms: {scan_time * 1000:.1f} ms")
    for label, seconds in {**times, "median": median(times.values())}.items():
        report(
            f"{label} ({totals[label]:,} found)" if label in totals else label,
            f"{seconds * 1000:.1f} ms, {seconds / scan_time:.2f}x",
            "< 50 ms",
            seconds < TARGET_SECONDS,
        )


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=10_000)
    count = parser.parse_args().cases
    with scratch_portal():
        store(
            # One case in five names a version with the fix, to give the version filter work.
            record | ({} if number % 5 else {"fixed_in": {"cann": f"8.{number % 3}.RC1"}})
            for number, record in enumerate(generate_records(count))
        )
        measure()


if __name__ == "__main__":
    main()
