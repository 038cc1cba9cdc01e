import os
import socket
import threading
from contextlib import suppress
from urllib.parse import urlsplit
from uuid import uuid4

import pytest
import requests

from kb.search import Filters, search_cases, sync_index


@pytest.fixture
def opensearch(settings, db):
    """The server's address; the portal is set to an index of this test's own."""
    if not (address := os.environ.get("FAULTBOOK_TEST_SEARCH_URL")):
        pytest.skip("FAULTBOOK_TEST_SEARCH_URL is not set; .ci/with-services sets it")
    name = f"test-{uuid4().hex}"
    settings.FAULTBOOK_SEARCH_URL = f"{address}/{name}"
    yield address
    requests.delete(f"{address}/{name}-*").raise_for_status()


@pytest.fixture(params=["whoosh", "opensearch"])
def engine(request, db):
    if request.param == "opensearch":
        request.getfixturevalue("opensearch")
    return request.param


@pytest.fixture(params=["whoosh", "opensearch", "database"])
def search(request, db):
    """`search_cases` on a current index of each kind, and on none."""
    if request.param == "opensearch":
        request.getfixturevalue("opensearch")

    def run(query, **options):
        if request.param == "database":
            return search_cases(query, **options)
        sync_index()
        with pytest.MonkeyPatch.context() as patch:
            # Otherwise the database would hide an engine's failure.
            patch.setattr("kb.search.searching.loose_cases", None)
            return search_cases(query, **options)

    return run


@pytest.fixture
def find(search):
    def slugs(query, **filters):
        return [hit.case.slug for hit in search(query, filters=Filters.of(filters)).hits]

    return slugs


class Relay:
    """Stands between the portal and OpenSearch, to be cut or to fall silent."""

    def __init__(self, address):
        parts = urlsplit(address)
        self._target = (parts.hostname, parts.port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets = []
        self.address = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        self.state, self.connections = "up", 0
        threading.Thread(target=self._accept, daemon=True).start()

    def become(self, state):
        self.state = state
        while self._sockets:
            with suppress(OSError), self._sockets.pop() as each:
                each.shutdown(socket.SHUT_RDWR)

    def close(self):
        self.become("cut")
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while client := self._listener.accept()[0]:
                self.connections += 1
                if self.state == "cut":
                    client.close()
                    continue
                self._sockets.append(client)
                if self.state == "up":
                    self._sockets.append(server := socket.create_connection(self._target))
                    for ends in ((client, server), (server, client)):
                        threading.Thread(target=self._copy, args=ends, daemon=True).start()

    @staticmethod
    def _copy(source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                sink.sendall(data)


@pytest.fixture
def relay(opensearch, settings):
    relay = Relay(opensearch)
    settings.FAULTBOOK_SEARCH_URL = settings.FAULTBOOK_SEARCH_URL.replace(opensearch, relay.address)
    yield relay
    relay.close()
