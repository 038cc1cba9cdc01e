"""What all the connected bots do, with no platform behind them."""

import threading
import time
from dataclasses import replace
from uuid import uuid4

import pytest

from kb.chat.admission import Asker
from kb.chat.attachments import MAX_DOWNLOADS, MAX_PICTURES, fetch_all
from kb.chat.bot import Delivery, Responder
from kb.chat.calls import within_timeout
from kb.chat.messages import Attachment, Message, unreadable
from kb.intake import LogTooLargeError
from kb.models import Feedback
from tests.api.samples import CASE, ERROR, LOG

FILES = {"job.log": LOG.encode(), "core": bytes(range(256)) * 9}
SAVED = "is saved"


def download(attachment, room):
    if len(FILES[attachment.key]) > room:
        raise LogTooLargeError
    return "", FILES[attachment.key]


def attached(*names):
    return [Attachment(name, name) for name in names]


@pytest.fixture
def say(case):
    responder = Responder("en")

    def say(person, text, files=(), *, quoted=None, chat="group", id="", **thread):
        replies, message = [], Message(text, attached(*files), quoted=quoted)
        asker = Asker("feishu", person, chat)
        id = id or uuid4().hex

        def send(reply):
            replies.append(reply)
            return f"reply to {id}"

        responder.respond(Delivery(id, asker, lambda: message, download, send, **thread))
        return replies[0]

    return say


def test_two_people_and_two_chats_do_not_go_on_from_each_other(say):
    say("lin", LOG)

    assert SAVED not in say("wu", "that fixed it")
    assert SAVED not in say("lin", "that fixed it", chat="other")
    assert SAVED in say("lin", "that fixed it")


@pytest.mark.parametrize("how", ["thread", "quote", "unsigned quote"])
def test_a_colleague_joins_on_purpose_and_votes_without_the_askers_versions(say, how):
    reply = say("lin", LOG, thread="root")
    joining = {
        "thread": {"thread": "root"},
        "quote": {"quoted": Message(reply[:60], is_bots_own=True)},
        "unsigned quote": {"quoted": Message(reply[:60])},
    }[how]

    assert SAVED in say("wu", "that fixed it", **joining)
    assert SAVED in say("lin", "that didn't work")
    assert dict(Feedback.objects.values_list("outcome", "environment__cann")) == {
        "fixed": None,
        "not_fixed": "8.0.RC2",
    }


def test_each_thread_of_one_person_is_its_own_conversation(say):
    say("lin", LOG, thread="first", is_topic=True)

    assert SAVED not in say("lin", "that fixed it", thread="second", is_topic=True)
    assert SAVED in say("lin", "that fixed it", thread="first", is_topic=True)


def test_a_quoted_question_is_not_read_twice_and_a_colleagues_advice_gets_no_vote(say):
    id = uuid4().hex
    say("lin", LOG, id=id)

    assert SAVED not in say("lin", "that fixed it", quoted=Message("reboot it", id="advice"))
    assert SAVED in say("lin", "that fixed it", quoted=Message(LOG, id=id))


def test_a_reply_to_the_bot_goes_on_though_the_platform_withholds_the_quote(say):
    id = uuid4().hex
    say("lin", LOG, id=id)

    withheld = replace(unreadable("quote"), id=f"reply to {id}")

    assert SAVED in say("lin", "that fixed it", quoted=withheld)


def test_a_version_beside_a_file_or_a_quote_overrides_the_logs(say):
    assert "Not for your versions" in say("lin", "I have CANN 8.2", ["job.log"])
    assert "Not for your versions" in say("wu", "I have CANN 8.2", quoted=Message(LOG))


def test_a_conversation_is_forgotten_after_an_hour(say, monkeypatch):
    say("lin", LOG)
    later = time.monotonic() + 3601
    monkeypatch.setattr(time, "monotonic", lambda: later)

    assert SAVED not in say("lin", "that fixed it")


@pytest.mark.parametrize(
    ("sent", "named"),
    [
        ({"files": ["gone.log"]}, "gone.log could not be downloaded"),
        ({"files": ["core"]}, "core is a binary file"),
        ({"quoted": unreadable("quote")}, "The quoted message was not passed on"),
        ({"quoted": unreadable("kind", "@all")}, "“＠all” cannot be read"),
    ],
)
def test_a_lost_log_is_named_and_its_caption_finds_no_case(say, sent, named):
    assert CASE["title"] in say("wu", "toolkit environment")

    for caption in ("toolkit environment", "toolkit\nenvironment", ""):
        reply = say("lin", caption, **sent)
        assert (named in reply, "/cases/" in reply) == (True, False)

    reply = say("lin", ERROR, **sent)
    assert (named in reply, CASE["title"] in reply) == (True, True)


def test_one_lost_file_does_not_sink_the_others(say):
    reply = say("lin", "", ["gone.log", "job.log"])

    assert all(each in reply for each in (CASE["title"], "gone.log could not be downloaded"))


def test_downloads_are_bounded_in_number_and_size(settings):
    pictures = [Attachment("", "core", is_picture=True)] * (MAX_PICTURES + 1)
    assert fetch_all(pictures, download).lost[0].startswith(f"picture-{MAX_PICTURES + 1}: ")

    many = attached(*["job.log"] * (MAX_DOWNLOADS + 2))
    assert len(fetch_all(many, download).uploads) == MAX_DOWNLOADS

    settings.FAULTBOOK_MAX_LOG_BYTES = 2 * len(FILES["job.log"])
    fetched = fetch_all(many[:3], download)
    assert (len(fetched.uploads), "larger than the limit" in fetched.lost[0]) == (2, True)


def test_a_call_that_an_sdk_never_ends_is_given_up(monkeypatch):
    monkeypatch.setattr("kb.chat.calls.TIMEOUT_SECONDS", 0.01)
    answered = threading.Event()

    with pytest.raises(TimeoutError):
        within_timeout(answered.wait)

    answered.set()
