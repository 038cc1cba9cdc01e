"""`faultbook match FOLDER` against grep, and the cost of many files against one."""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.catalogue import progress_lines
from benchmarks.harness import report, scratch_portal
from kb.logs.log_file import LogFile

MB = 10**6
_MANAGE = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]
_GREP = ["grep", "-rciE", "error|fail|exception|traceback"]
_TRACEBACK = (
    "[rank{rank}]: Traceback (most recent call last):\n"
    '[rank{rank}]:   File "/work/train.py", line 88, in main\n'
    "[rank{rank}]:     dist.all_reduce(gradients)\n"
    "[rank{rank}]: {error}\n"
)
_VICTIM = "RuntimeError: [gloo/transport/tcp/pair.cc:534] Connection closed by peer [10.0.0.2]:{}"
_CULPRIT = "RuntimeError: NPU out of memory. Tried to allocate 2.00 GiB (NPU 5; 60.97 GiB total)"


class Usage(NamedTuple):
    seconds: float  # of CPU
    memory: int
    output: bytes


def _usage(command: list[str], **environment: str) -> Usage:
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(command, stdout=output, env=os.environ | environment)
        _pid, process.returncode, used = os.wait4(process.pid, 0)
        output.seek(0)
        return Usage(used.ru_utime + used.ru_stime, used.ru_maxrss * 1024, output.read())


def _ending(rank: int) -> str:
    error = _CULPRIT if rank == 13 else _VICTIM.format(40000 + rank)
    return _TRACEBACK.format(rank=rank, error=error)


def write_job(folder: Path, files: int, size: int) -> None:
    """Each rank prints a start-up, training steps, a warning now and then, and its ending."""
    chance, lines = random.Random(1), list[str]()
    while len(lines) * 118 < size // files:
        n = len(lines)
        stamp = f"2026-03-02 {10 + n // 3600 % 12}:{n // 60 % 60:02}:{n % 60:02},{n * 37 % 1000:03}"
        step = (
            f"INFO step {n} | loss {chance.random() * 4:.4f} | lr {chance.random() / 1e4:.2e}"
            f" | grad norm {chance.random():.3f} | {chance.randrange(9000)} tokens/s"
        )
        slow = f"WARNING the loader was slow, and a read of shard {n} timed out; retrying"
        lines.append(f"[rank@]: {stamp} {slow if n % 500 == 499 else step}\n")
    text = progress_lines(3000) + "".join(lines)
    for rank in range(files):
        path = folder / f"worker-{rank // 8}" / f"rank{rank}.log"
        path.parent.mkdir(exist_ok=True)
        path.write_text(text.replace("@", str(rank)) + _ending(rank))


def against_grep(files: int, size: int) -> None:
    with tempfile.TemporaryDirectory(prefix="faultbook-bench-") as name:
        write_job(Path(name), files, size)
        command = [*_MANAGE, "match", "--json"]
        _usage([*command, f"{name}/worker-0/rank0.log"])  # the first start loads the catalogue
        greps = [_usage([*_GREP, name], LC_ALL="C").seconds for _ in range(3)]
        match = _usage([*command, name])
    label, grep = f"{files} files, {size // MB} MB", sorted(greps)[1]
    culprits = [each["rank"] for each in json.loads(match.output)["job"]["culprits"]]
    report(f"{label}: culprits", str(culprits), "[13]", culprits == [13])
    figure = f"{match.seconds:.1f} s, {match.seconds / grep:.1f}x"
    report(f"{label}: CPU / grep's {grep:.2f} s", figure, "<= 15x", match.seconds <= 15 * grep)
    report(f"{label}: memory", f"{match.memory // MB} MB", "500 MB", match.memory <= 500 * MB)


def least_cpu(job: Callable[[], object], rounds: int = 3) -> float:
    times = []
    for _ in range(rounds):
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return min(times)


def many_against_one() -> None:
    from benchmarks.large_logs import distinct_errors
    from kb.catalogue import load_catalogue
    from kb.matching import match_log

    load_catalogue()
    errors = distinct_errors(5000)
    kinds = {
        "a traceback each": [progress_lines(3000) + _ending(rank) for rank in range(200)],
        "the same 50 errors each": [errors + _ending(rank) for rank in range(200)],
    }
    for kind, texts in kinds.items():
        files = [LogFile(text, f"rank{rank}.log") for rank, text in enumerate(texts)]
        many, one = (least_cpu(partial(match_log, each)) for each in (files, "".join(texts)))
        figure = f"{many:.2f} s, {many / one:.1f}x"
        report(f"200 files / one, {kind}", figure, "<= 2x", many <= 2 * one)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=512)
    parser.add_argument("--megabytes", type=int, default=500)
    options, _ = parser.parse_known_args()
    with scratch_portal():
        against_grep(options.files, options.megabytes * MB)
        many_against_one()


if __name__ == "__main__":
    main()
