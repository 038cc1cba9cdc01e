"""How the time to tell ranks apart and blame one grows with their number."""

import time
from collections.abc import Callable

from benchmarks.harness import report
from kb.jobs.ranks import find_culprits
from kb.signatures.findings import gather_findings
from kb.signatures.log import Log

_SIZES = (512, 4096)
_SILENT = 13
_STEPS = "".join(f"step {n} loss 0.{n}\n" for n in range(40))


def _timeout(rank: int) -> str:
    lines = (
        "Traceback (most recent call last):",
        *['  File "train.py", line 9, in main', "    run()"] * 6,
        "RuntimeError: Timed out waiting 10000ms for recv operation to complete",
    )
    return "" if rank == _SILENT else "".join(f"[rank{rank}]: {line}\n" for line in lines)


def own_files(size: int) -> dict[str, str]:
    return {f"node-{rank // 8}/rank{rank}.log": _STEPS + _timeout(rank) for rank in range(size)}


def one_file(size: int) -> dict[str, str]:
    return {"job.log": f"world_size={size}\n{_STEPS}" + "".join(map(_timeout, range(size)))}


def chain_of_waits(size: int) -> dict[str, str]:
    files = {}
    for rank in range(size):
        peer = (rank + 1) % size
        head = f"HCCL({rank + 1},python):2026-03-02-10:11:12.123.456"
        lines = [f"[INFO] {head} rankNum[{size}], rank[{rank}], identifier[g], device[{rank % 8}]"]
        lines += [
            f"[ERROR] {head} Task run failed, base information is taskType[Notify Wait]",
            f"[ERROR] {head} Task run failed, para information is x, remote rank:[{peer}]",
        ] * (rank != _SILENT)
        files[f"worker-{rank // 8}/plog-{rank + 1}_1.log"] = "\n".join(lines)
    return files


def measure(make: Callable[[int], dict[str, str]], size: int) -> tuple[float, float]:
    """The CPU seconds of reading the logs' errors, and of finding the culprit."""
    files, start = make(size), time.process_time()
    logs = [Log(text, name) for name, text in files.items()]
    gather_findings(logs)
    read = time.process_time()
    named = [each.worker.rank for each in find_culprits(logs).culprits]
    if named != [_SILENT]:
        raise SystemExit(f"{make.__name__} with {size} ranks blames {named}.")
    return read - start, time.process_time() - read


def main() -> None:
    for make in (own_files, one_file, chain_of_waits):
        measure(make, 16)
        (_, few), (reading, many) = (measure(make, size) for size in _SIZES)
        name, growth = make.__name__.replace("_", " "), many / few
        report(f"{name}: 4,096 ranks against 512", f"{growth:.1f} times", "< 16", growth < 16)
        print(f"  {many:.2f} s, or {many / reading:.1f} times the reading of their errors")


if __name__ == "__main__":
    main()
