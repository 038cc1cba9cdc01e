"""One worker under large requests: how long the small ones wait, and what memory it takes."""

import gzip
import random
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, repeat
from pathlib import Path
from typing import Any

from benchmarks.harness import report
from benchmarks.node import Node, worker_megabytes

MATCH = "/api/v1/match/"
ERROR = "ImportError: libhccl.so: cannot open shared object file: No such file or directory\n"
UPLOADS = 8


def _archive() -> bytes:
    """30 MB of log in about 1 MB."""
    numbers = random.Random(1)
    line = "[INFO] RUNTIME(4121,python):2026-03-01-10:00:00.%03d [stream.cc:%d] task is submitted\n"
    lines = (line % (n % 1000, numbers.randrange(4)) for n in range(350_000))
    return gzip.compress(("".join(lines) + ERROR).encode())


def _huge(start: bytes, unit: bytes) -> Iterator[bytes]:
    return chain([start], repeat(unit * (10**6 // len(unit)), 150))


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="faultbook-bench-") as folder:
        node, archive = Node(Path(folder)), _archive()

        def seconds(method: str, path: str, status: int = 200, **options: Any) -> float:
            start = time.perf_counter()
            response = node.request(method, path, **options)
            assert response.status_code == status, response.text
            return time.perf_counter() - start

        with node.serving("serve", "--no-catalogue", "--workers", 1) as server:
            seconds("POST", MATCH, json={"log": ERROR})
            at_rest = worker_megabytes(server.pid)
            for kind in ("application/json", "application/x-www-form-urlencoded"):
                for body in (_huge(b'{"log": "', b"x"), _huge(b'{"log": [', b"[],")):
                    seconds("POST", MATCH, 413, data=body, headers={"Content-Type": kind})
            growth = worker_megabytes(server.pid) / at_rest
            report(
                "Memory after 150 MB of JSON / before", f"{growth:.2f}x", "<= 1.5x", growth <= 1.5
            )

            waits: dict[str, list[float]] = {"/healthz": [], "paste": []}
            with ThreadPoolExecutor(UPLOADS) as pool:
                files = {"file": ("plog.log.gz", archive)}
                uploads = [pool.submit(seconds, "POST", MATCH, files=files) for _ in range(UPLOADS)]
                while not all(upload.done() for upload in uploads):
                    waits["/healthz"].append(seconds("GET", "/healthz"))
                    waits["paste"].append(seconds("POST", MATCH, json={"log": ERROR}))
                    time.sleep(0.2)
            total = max(upload.result() for upload in uploads)
            print(f"{UPLOADS} archives: {total:.0f} s, {worker_megabytes(server.pid):.0f} MB")
            for name, each in waits.items():
                share = max(each) / total
                label = f"Slowest {name} ({max(each):.2f} s) / all the archives"
                report(label, f"{share:.3f}", "<= 0.05", share <= 0.05)


if __name__ == "__main__":
    main()
