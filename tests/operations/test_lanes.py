import bz2
import gzip
import io
import lzma
import random
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from kb.operations.gateway import Gateway
from kb.operations.lanes import choose_lane

MATCH = "/api/v1/match/"
LINE = "\x1b[31m错误\x1b[0m\tstep failed\r\n".encode()
NOISE = random.Random(1).randbytes(2**17)


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress])
def test_no_archive_is_small_however_few_its_bytes(pack):
    body = b"--boundary\r\n\r\n" + pack(LINE * 10_000)

    assert choose_lane("POST", MATCH, io.BytesIO(body), len(body)) == "medium"


@pytest.mark.parametrize(
    ("path", "slow"),
    [
        (MATCH, gzip.compress(NOISE)),
        (MATCH, gzip.compress(LINE * 10_000)),
        (MATCH, LINE * 30_000),
        ("/admin/kb/case/import/", LINE * 100_000),
    ],
    ids=["archive", "tiny archive", "long paste", "import"],
)
def test_while_slow_requests_wait_for_each_other_the_quick_ones_are_answered(path, slow):
    release, running = threading.Event(), threading.Semaphore(0)

    def django(environ, start_response):
        body = environ["wsgi.input"].read()
        if body == slow:
            running.release()
            release.wait()
        return [body]

    def ask(method, path, body=b""):
        request = {"REQUEST_METHOD": method, "PATH_INFO": path, "CONTENT_LENGTH": len(body)}
        return clients.submit(gateway, request | {"wsgi.input": io.BytesIO(body)}, None)

    gateway = Gateway(django)
    with ThreadPoolExecutor(20) as clients:
        waiting = [ask("POST", path, slow) for _ in range(8)]
        try:
            assert running.acquire(timeout=60)
            quick = [ask("GET", each) for each in ("/healthz", "/readyz", "/cases/")]
            quick += [ask("POST", each, LINE) for each in (MATCH, "/login/")]
            assert [each.result(60) for each in quick] == [[b""]] * 3 + [[LINE]] * 2
            assert sum(running.acquire(blocking=False) for _ in waiting) <= 1
        finally:
            release.set()
    assert all(each.result() == [slow] for each in waiting)
