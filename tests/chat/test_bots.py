"""The real command with the real SDKs, against the stand-ins."""

import gzip
import io
import json
import re
import signal
import sys
import zipfile
from importlib.util import find_spec
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from benchmarks.node import Node, kill
from tests.api.samples import CASE, ERROR, LOG

if not (all(map(find_spec, ("lark_oapi", "dingtalk_stream", "aibot")))):
    pytest.skip("The bots' extras are not installed", allow_module_level=True)

from tests.chat.dingtalk.stand_in import DingTalk
from tests.chat.feishu.stand_in import Feishu
from tests.chat.platforms import PATIENCE, SECRET
from tests.chat.wecom.stand_in import WeCom

pytestmark = pytest.mark.processes

GUARD = [sys.executable, str(Path(__file__).with_name("loopback_only.py"))]
LINK = "https://kb.example.org/cases/libexample-missing/"


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    node = Node(tmp_path_factory.mktemp("cases"))
    (node.folder / "cases.jsonl").write_text(json.dumps(CASE))
    node.run("import_cases", "cases.jsonl")
    node.decline_catalogue()
    return str(node.data)


def bot_node(platform, folder, data, **settings):
    options = {"DATA": data, "PUBLIC_URL": "https://kb.example.org", "MAX_LOG_BYTES": "100000"}
    return Node(folder, wrapper=GUARD, **options | platform.settings | settings)


@pytest.fixture(scope="module", params=[Feishu, DingTalk, WeCom], ids=lambda each: each.name)
def platform(request, data, tmp_path_factory):
    with request.param() as platform:
        closed = {"REQUIRE_LOGIN": "1", f"{platform.name.upper()}_ALLOWED": "ou_member, oc_team"}
        node = bot_node(platform, tmp_path_factory.mktemp("bot"), data, **closed)
        with node.log.open("w") as log:
            bot = node.start("bot", platform.name, stdout=log, stderr=log)
        try:
            platform.await_connection()
            yield platform
            bot.send_signal(signal.SIGTERM)
            assert bot.wait(PATIENCE) == 0
            assert platform.replies.empty()
            assert not any(each in node.log.read_text() for each in (SECRET, "a-ticket", ERROR))
        finally:
            kill(bot)
            print(node.log.read_text())


@pytest.fixture
def chat(platform):
    """Each test has a chat of its own, and so a conversation of its own."""
    platform.chat += "e"
    return platform


def test_a_pasted_log_gets_its_case_in_chinese_unless_the_asker_writes_english(chat):
    chat.say("m1", ERROR)
    id, reply = chat.reply()
    assert id == "m1"
    assert "找不到 libexample.so" in reply
    assert reply.endswith(LINK)

    chat.send_rich_text("m2", "why does this fail?", ERROR)
    assert f"Known case: {CASE['title']}".replace("_", "") in chat.reply()[1].replace("_", "")


def test_quick_messages_are_one_conversation_and_are_answered_in_order(chat):
    for id, text in enumerate([LOG, "I have CANN 8.2", "that fixed it"]):
        chat.say(f"quick{id}", text)

    known, rejudged, voted = (chat.reply()[1] for _ in range(3))

    assert LINK in known
    assert "Not for your versions" in rejudged
    assert "“This fixed it” is saved" in voted


def test_an_attached_quoted_or_forwarded_file_is_read(chat):
    chat.files["job.log.gz"] = gzip.compress(LOG.encode("gbk"))

    for how in ("send_file", "quote_file", "forward_file"):
        if hasattr(chat, how):
            chat.chat += "e"
            getattr(chat, how)(how, "job.log.gz")
            assert f"job.log:6: {ERROR}" in chat.reply()[1]


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("@all.bin", bytes(range(256)) * 9, "＠all.bin"),
        ("huge.log", b"step\n" * 30_000, "100000 B"),
        ("expired.log", None, "无法下载|could not be downloaded"),
    ],
    ids=["binary", "huge", "expired"],
)
def test_a_file_that_cannot_be_used_gets_a_sentence(chat, name, content, words):
    if content:
        chat.files[name] = content

    chat.send_file(name.strip("@"), name)

    assert re.search(words, chat.reply()[1])


def test_a_file_that_was_passed_over_is_named_beside_the_answer(chat):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("job.log", LOG)
        archive.writestr("core.4121", bytes(range(256)) * 9)
    chat.files["job.zip"] = packed.getvalue()

    chat.send_file("zip", "job.zip")

    reply = chat.reply()[1]
    assert LINK in reply
    assert "core.4121" in reply


def test_a_group_message_for_someone_else_gets_no_reply(chat):
    if isinstance(chat, Feishu):  # the others send a robot no such message
        chat.say("other", ERROR, to="ou_colleague")
    chat.say("own", ERROR)

    assert chat.reply()[0] == "own"
    assert chat.replies.empty()


def test_a_stranger_is_told_the_ids_to_list_and_is_answered_only_in_a_listed_chat(
    chat, monkeypatch
):
    monkeypatch.setattr(chat, "person", "ou_stranger")
    chat.files["job.log"], fetches = LOG.encode(), chat.fetches

    chat.quote_file("refused", "job.log")

    reply = chat.reply()[1]
    assert all(each in reply for each in ("ou_stranger", "oc_elsewhere", "_ALLOWED"))
    assert (LINK in reply, chat.fetches) == (False, fetches)

    monkeypatch.setattr(chat, "chat", "oc_team")
    chat.quote_file("admitted", "job.log")
    assert LINK in chat.reply()[1]


def test_a_picture_is_downloaded_and_is_named_if_it_cannot_be_read(chat):
    chat.files["picture"] = bytes(range(256)) * 9

    chat.send_picture("m3")

    reply = chat.reply()[1]
    assert "picture" in reply
    assert not re.search("无法下载|could not be downloaded", reply)


def test_the_bot_outlives_a_dropped_connection_and_answers_a_redelivery_once(chat):
    chat.say("m4", ERROR)
    assert chat.reply()[0] == "m4"

    chat.refusals = 1  # after a refusal Feishu's SDK stops trying by itself
    chat.drop_connection()
    chat.await_connection()
    for id in ("m4", "m5", "m5"):
        chat.say(id, ERROR)

    assert chat.reply()[0] == "m5"
    chat.say("m6", ERROR)
    assert chat.reply()[0] == "m6"


def test_a_wrong_feishu_secret_stops_the_start(data, tmp_path):
    with Feishu() as platform:
        node = bot_node(platform, tmp_path, data, FEISHU_APP_SECRET="wrong")

        assert "app_secret is invalid" in node.run("bot", "feishu", status=2)


def test_a_bot_without_its_settings_names_them():
    with pytest.raises(CommandError, match="FAULTBOOK_DINGTALK_CLIENT_ID and FAULTBOOK_DINGTALK"):
        call_command("bot", "dingtalk")
