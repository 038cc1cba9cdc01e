"""A scratch portal for a benchmark, and fair timing inside it."""

import os
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from statistics import median
from typing import Any

import django
from django.core.management import call_command


@contextmanager
def scratch_portal() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="faultbook-bench-") as folder:
        os.environ.update(FAULTBOOK_DATA=folder, DJANGO_SETTINGS_MODULE="portal.settings")
        django.setup()
        call_command("migrate", verbosity=0)
        yield Path(folder)


def store(records: Iterable[Mapping[str, Any]]) -> None:
    from kb.models import Case
    from kb.records import CaseRecord, apply_record, create_cases

    schema, remaining = CaseRecord(), iter(records)
    while batch := list(islice(remaining, 2000)):
        create_cases([apply_record(Case(), schema.run_validation(each)) for each in batch])


def median_times(jobs: Mapping[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """Seconds for each job. They take turns, so a busy moment slows all of them alike."""
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            start = time.perf_counter()
            job()
            times[name].append(time.perf_counter() - start)
    return {name: median(each) for name, each in times.items()}


def report(label: str, figure: str, target: str, is_met: bool) -> None:
    print(
        f"{label:<58} {figure:>18}   target {target:<8} {'met' if is_met else 'MISSED'}", flush=True
    )


def peak_memory(job: Callable[[], object]) -> int:
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak
