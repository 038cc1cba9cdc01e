import json
import queue
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from kb.chat.slack import command, late_replies
from tests.api.samples import CASE, LOG
from tests.chat.test_slash_commands import SECRET, slack

PATIENCE = 60  # seconds; it only ends a hang


@pytest.fixture
def hooks(settings):
    """A stand-in for Slack's `response_url`, on loopback."""
    settings.FAULTBOOK_SLACK_SIGNING_SECRET = SECRET

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.posted.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(302 if "moved" in self.path else 200)
            self.send_header("Location", server.url)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.posted, server.url = queue.Queue(), f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def answer_when_set(hooks, monkeypatch):
    def reply(_request, _platform, text, _format):
        ready.wait(PATIENCE)
        return f"{1 / int(text):g}"

    ready = threading.Event()
    monkeypatch.setattr(late_replies, "SLACKS_ADDRESSES", (hooks.url,))
    monkeypatch.setattr(late_replies, "PATIENCE_SECONDS", 0.01)
    monkeypatch.setattr(command, "command_reply", reply)
    return ready


@pytest.mark.parametrize(("text", "late"), [("4", "0.25"), ("0", "I could not answer that.")])
def test_a_slow_answer_is_acknowledged_and_follows(api, db, hooks, answer_when_set, text, late):
    assert slack(api, text, response_url=hooks.url).json()["text"].startswith("Looking.")

    answer_when_set.set()

    posted = hooks.posted.get(timeout=PATIENCE)
    assert (posted["response_type"], posted["text"][: len(late)]) == ("ephemeral", late)


def test_a_real_answer_follows_in_the_askers_language(
    api, transactional_db, case, hooks, monkeypatch
):
    monkeypatch.setattr(late_replies, "SLACKS_ADDRESSES", (hooks.url,))

    with late_replies._waiting_turn:  # as when another command is being waited for
        slack(api, f"求助\n{LOG}", response_url=hooks.url)

    assert "找不到 libexample.so" in hooks.posted.get(timeout=PATIENCE)["text"]


def test_a_quick_answer_comes_in_the_response(api, db, hooks, answer_when_set, monkeypatch):
    monkeypatch.setattr(late_replies, "PATIENCE_SECONDS", PATIENCE)
    answer_when_set.set()

    assert slack(api, "4", response_url=hooks.url).json()["text"] == "0.25"
    assert hooks.posted.empty()


def test_by_default_nothing_goes_to_an_address_that_is_not_slacks(api, case, hooks, monkeypatch):
    monkeypatch.setattr(late_replies, "PATIENCE_SECONDS", 0)

    assert CASE["title"] in slack(api, LOG, response_url=hooks.url).json()["text"]
    assert hooks.posted.empty()


def test_a_redirect_is_not_followed(hooks):
    with pytest.raises(OSError, match="302"):
        late_replies._post(f"{hooks.url}moved", "text")


def test_only_slacks_own_hosts_over_https_count():
    """As strings: nothing connects."""
    assert late_replies.is_slacks("https://hooks.slack.com/commands/T1/2/3")
    for start in (
        "http://hooks.slack.com",
        "https://hooks.slack.com.invalid",
        "https://hooks.slack.com@x.invalid",
    ):
        assert not late_replies.is_slacks(f"{start}/commands/T1/2/3")
