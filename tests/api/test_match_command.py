import gzip
import io
import json
import re
import socket
import sys

import pytest
from django.core.management import CommandError, call_command

from kb.cli.remote import _upload
from kb.models import ApiKey
from tests.api.samples import CASE, ERROR, LOG, UNKNOWN


@pytest.fixture(autouse=True)
def _plain_terminal(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.setenv("TERM", "xterm")
    for name in ("NO_COLOR", "FORCE_COLOR"):
        monkeypatch.delenv(name, raising=False)
    (tmp_path / "job.log").write_text(LOG)
    (tmp_path / "未知.log").write_text(UNKNOWN)


def match(*arguments):
    """The exit status, and what was printed."""
    output = io.StringIO()
    try:
        call_command("match", *arguments, stdout=output)
    except CommandError as error:
        return error.returncode, str(error)
    except SystemExit as exit:
        return exit.code, output.getvalue()
    return 0, output.getvalue()


def pipe(monkeypatch, data):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))


def test_a_sure_answer_is_status_0_and_no_sure_answer_is_1(case):
    sure, unsure = match("job.log"), match("未知.log")

    assert (sure[0], unsure[0]) == (0, 1)
    assert sure[1].startswith(f"Known case: {CASE['title']}\n  line 6 | {ERROR}\n")
    assert unsure[1].startswith(f"No known case fits this log.\n  line 1 | {UNKNOWN}\n")


def test_json_is_the_apis_answer(api, case, settings, monkeypatch):
    settings.FAULTBOOK_PUBLIC_URL = "https://kb.example.org"
    pipe(monkeypatch, LOG.encode("utf-16"))

    assert json.loads(match("-", "--json")[1]) == api.match(LOG).json()


def test_several_files_and_archives_are_read_together(case, tmp_path):
    (tmp_path / "rank1.log.gz").write_bytes(gzip.compress(LOG.encode()))

    assert f"rank1.log:6 | {ERROR}" in match("未知.log", "rank1.log.gz")[1]


def test_colour_is_for_terminals_only(case):
    assert "\x1b[" not in match("job.log")[1]
    assert "\x1b[1;32mKnown case" in match("job.log", "--force-color")[1]


def test_the_language_is_the_terminals_unless_one_is_named(case, monkeypatch):
    monkeypatch.setenv("LC_ALL", "zh_CN.UTF-8")

    assert "找不到 libexample.so" in match("job.log")[1]
    assert CASE["title"] in match("job.log", "--lang", "en")[1]


def test_stated_versions_decide_whether_the_fix_fits(case):
    assert "Not for your versions" in match("job.log", "--environment", "cann=8.1.RC1")[1]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["absent.log"], "absent.log cannot be read: No such file or directory."),
        (["-"], "The log is empty"),
        (["job.log", "--environment", "8.0"], "--environment: Expected"),
        (["job.log", "--lang", "fr"], "--lang must be"),
        (["job.log", "--server", "kb.example.org"], "--server must be an address"),
    ],
)
def test_an_error_is_status_2_with_a_sentence(case, monkeypatch, arguments, words):
    pipe(monkeypatch, b"")

    status, sentence = match(*arguments)

    assert status == 2
    assert words in sentence


def test_a_pipe_that_is_refused_is_read_to_its_end(case, monkeypatch):
    pipe(monkeypatch, b"\1\2\3" * 10**6)

    status, sentence = match("-")

    assert (status, sys.stdin.buffer.read()) == (2, b"")
    assert "binary" in sentence


def test_a_crash_is_never_taken_for_no_sure_answer(case, monkeypatch):
    monkeypatch.setattr("kb.cli.asking.diagnose", None)

    assert match("job.log")[0] == 2


def test_a_remote_portal_gives_the_same_answer(live_server, case, settings):
    settings.FAULTBOOK_PUBLIC_URL = "https://kb.example.org"

    for arguments in (["job.log", "--environment", "cann=8.1.RC1"], ["未知.log", "job.log"]):
        assert match(*arguments, "--server", f"{live_server}/") == match(*arguments)


def test_files_sent_to_a_portal_keep_their_folders():
    body, _ = _upload([("节点-1/plog.log", b"a"), ("", b"b"), ("bad\udcff\r\n.log", b"c")], [])

    names = re.findall(r'name="file"; filename="(.*)"', body.decode())

    assert names == ["节点-1/plog.log", "stdin", "bad?%0D%0A.log"]


def test_a_closed_portal_takes_the_key_from_the_environment(live_server, case, settings):
    settings.FAULTBOOK_REQUIRE_LOGIN = True
    status, sentence = match("job.log", "--server", live_server.url)
    assert status == 2
    assert "FAULTBOOK_API_KEY" in sentence

    settings.FAULTBOOK_API_KEY = ApiKey(name="terminal").issue()
    assert match("job.log", "--server", live_server.url)[0] == 0


def test_a_portal_that_is_down_is_status_2():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        status, sentence = match("job.log", f"--server=http://127.0.0.1:{unused.getsockname()[1]}")

    assert status == 2
    assert "Connection refused" in sentence
