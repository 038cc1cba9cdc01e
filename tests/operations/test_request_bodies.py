"""The real limits on a real server, in a worker whose memory is capped."""

import gzip
import http.client
import itertools
import json
import socket
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest

from tests.operations.portal import AS_TEXT, log_of, name_of

pytestmark = pytest.mark.processes

LIMIT = 32 * 2**20
MATCH = "/api/v1/match/"


@pytest.fixture(scope="module")
def portal(make_portal):
    portal = make_portal(wrapper=["prlimit", f"--data={2 * 2**30}", "--cpu=300"])
    with portal.serving("serve", "--no-catalogue", "--workers", 1):
        yield portal
    assert "Traceback" not in portal.log.read_text()


def log_of_size(size, line="\x1b[32m正在加载权重\x1b[0m weights of the model are being loaded\n"):
    failure = log_of(1)
    lines, rest = divmod(size - len(failure), len(line.encode()))
    return "\n" * rest + line * lines + failure


def in_chunks(data):
    return (data[start : start + 2**16] for start in range(0, len(data), 2**16))


def as_typed(log):
    """A browser sends each line break of a text area as CRLF."""
    return log.replace("\n", "\r\n")


def as_form(log):
    """With every byte escaped, the longest that it can be."""
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    return {"data": f"log=%{log.encode().hex('%')}", "headers": headers}


SENDERS = {
    "text": lambda to, log: to.request("POST", MATCH, data=log.encode(), headers=AS_TEXT),
    "chunks": lambda to, log: to.request(
        "POST", MATCH, data=in_chunks(log.encode()), headers=AS_TEXT
    ),
    "escaped JSON": lambda to, log: to.request("POST", MATCH, json={"log": log}),
    "form": lambda to, log: to.request("POST", MATCH, **as_form(log)),
    "upload": lambda to, log: to.request("POST", MATCH, files={"file": log.encode()}),
    "page": lambda to, log: to.request("POST", "/", files={"log": (None, as_typed(log))}),
    "page form": lambda to, log: to.request("POST", "/", **as_form(as_typed(log))),
}


@pytest.mark.parametrize("send", SENDERS.values(), ids=SENDERS)
def test_a_log_at_the_limit_is_matched_and_one_byte_more_is_refused(portal, send):
    accepted = send(portal, log_of_size(LIMIT))
    refused = send(portal, log_of_size(LIMIT + 1))

    assert (accepted.status_code, refused.status_code) == (200, 413)
    assert name_of(1) in accepted.text
    assert b"32 MiB" in refused.content


@pytest.mark.parametrize("path", ["/", MATCH, "/admin/login/"])
def test_a_huge_body_is_refused_before_any_of_it_is_sent(portal, path):
    connection = http.client.HTTPConnection(urlsplit(portal.address).netloc, timeout=30)
    connection.request("POST", path, headers={"Content-Length": str(2**40)})

    response = connection.getresponse()

    assert response.status == 413
    assert b"32 MiB" in response.read()
    connection.close()


def test_a_client_that_sends_everything_before_it_listens_still_gets_the_refusal(portal):
    response = portal.request("POST", MATCH, data=in_chunks(b"x" * 3 * LIMIT), headers=AS_TEXT)

    assert (response.status_code, response.json()["code"]) == (413, "too_large")


@pytest.mark.parametrize(
    ("files", "status", "words"),
    [
        (lambda: [("file", gzip.compress(bytes(LIMIT)) * 100)], 413, "32 MiB"),
        (lambda: [("file", b"x" * (LIMIT // 2 + 1))] * 2, 413, "32 MiB"),
        (lambda: [("file", b"x")] * 4097, 400, "4096 files"),
        (lambda: [("file", b"x")] * 5000, 400, "4096 files"),
    ],
    ids=["bomb", "several files", "many files", "very many files"],
)
def test_uploads_past_a_limit_are_refused(portal, files, status, words):
    response = portal.request("POST", MATCH, files=files())

    assert response.status_code == status
    assert words in response.json()["detail"]


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"title": "x" * 301}, "300"),
        ({"resolution": "x" * 20_001}, "20000"),
        ({"resolution": "> " * 5000 + "x"}, "nesting"),
        ({"resolution": "[a](" * 5000}, "nesting"),
        ({"logs": ["x"] * 10_000}, "50"),
    ],
    ids=["title", "prose", "nesting", "brackets", "examples"],
)
def test_a_case_past_a_limit_is_refused_by_its_field(portal, fields, words):
    record = {"title": "A case", **fields}

    response = portal.request("POST", "/api/v1/cases/", json=record, headers=portal.as_curator)

    assert response.status_code == 400
    assert words in response.json()["fields"][next(iter(fields))][0]


def test_a_huge_escaped_body_or_one_of_tiny_arrays_is_refused_unparsed(portal):
    headers = {"Content-Type": "application/json"}
    long = itertools.chain([b'{"log": "'], itertools.repeat(b"x" * 2**20, 40))  # never closed
    arrays = b'{"log": [' + b"[]," * 10**6

    refusals = [portal.request("POST", MATCH, data=b, headers=headers) for b in (long, arrays)]

    assert [each.status_code for each in refusals] == [413, 413]
    assert "32 MiB" in refusals[0].json()["detail"]
    assert "100000 values" in refusals[1].json()["detail"]


def test_json_nested_without_end_is_refused(portal):
    headers = {"Content-Type": "application/json"}

    assert portal.request("POST", MATCH, data="[" * 10**4, headers=headers).status_code == 400


@pytest.mark.parametrize(("length", "status"), [(2000, 400), (20_000, 414)])
def test_a_long_query_is_refused(portal, length, status):
    assert portal.request("GET", f"/api/v1/search/?q={'x' * length}").status_code == status


@pytest.mark.parametrize(
    "text",
    [
        "[" * 10**6,
        "- title: A case\n  tags: &a [x, x, x, x, x, x, x, x, x]\n"
        + "".join(
            f"  k{n}: &{'a' * (n + 2)} [{f'*{chr(97) * (n + 1)}, ' * 9}]\n" for n in range(30)
        ),
    ],
    ids=["nesting", "aliases"],
)
def test_yaml_that_would_not_end_is_refused(portal, text):
    (portal.folder / "cases.yaml").write_text(text)

    complaint = portal.run("import_cases", "cases.yaml", status=2)

    assert "cases.yaml" in complaint
    assert "Traceback" not in complaint


def connect(portal, sent):
    client = socket.create_connection(("127.0.0.1", urlsplit(portal.address).port), timeout=30)
    client.sendall(sent)
    return client


def head(length):
    lines = [f"POST {MATCH} HTTP/1.1", "Host: localhost", "Content-Type: text/plain", length]
    return ("\r\n".join(lines) + "\r\n\r\n").encode()


@pytest.mark.parametrize(
    "sent",
    [
        head("Content-Length: 999") + log_of(1).encode(),
        head("Transfer-Encoding: chunked") + b"ff\r\n" + log_of(1).encode(),
        head("Transfer-Encoding: chunked") + b"not a size\r\n",
    ],
    ids=["length", "chunk", "chunk size"],
)
def test_a_body_that_breaks_off_is_not_taken_for_the_whole_log(portal, sent):
    with connect(portal, sent) as client:
        client.shutdown(socket.SHUT_WR)
        response = http.client.HTTPResponse(client)
        response.begin()

        assert response.status == 400
        assert "incomplete" in json.load(response)["detail"]


def test_slow_clients_hold_up_nobody_and_are_answered_in_the_end(portal):
    log = log_of(2).encode()
    request = head(f"Content-Length: {len(log)}") + log
    stops = [20, len(request) - 10] * 15
    with ExitStack() as stack:
        clients = [stack.enter_context(connect(portal, request[:stop])) for stop in stops]

        assert portal.matches(1)

        for client, stop in zip(clients, stops, strict=True):
            client.sendall(request[stop:])
            assert client.recv(12) == b"HTTP/1.1 200"
