import json

import pytest

from kb.chat.dingtalk.reading import read
from kb.chat.messages import Attachment, Unread

LOG = "Traceback\nKilled"
FILE = {"downloadCode": "code", "fileName": "job.log"}
AS_SENT = pytest.mark.parametrize("encode", [lambda each: each, json.dumps], ids=["object", "json"])


def pieces(*texts):
    return {"richText": [{"msgType": "text", "content": each} for each in texts]}


def quoting(replied):
    return {
        "msgtype": "text",
        "text": {"content": "why?", "isReplyMsg": True, "repliedMsg": replied},
    }


@AS_SENT
@pytest.mark.parametrize(
    ("kind", "content"),
    [
        ("text", {"text": LOG}),
        ("text", {"content": LOG}),
        (None, {"text": LOG}),
        (None, {"content": LOG}),
        ("markdown", {"text": LOG}),
        ("richText", pieces("Traceback", "Killed")),
        (None, pieces("Trace", "back", "\n", "Killed")),
        ("richText", {"richText": [{"text": LOG}, {"type": "skill", "text": "/x"}]}),
        ("chatRecord", {"chatRecord": json.dumps([{"msgType": "text", "content": LOG}])}),
        ("interactiveCard", {"cardContent": [{"children": [{"value": LOG}]}]}),
    ],
)
def test_text_is_found_in_every_shape_and_place(encode, kind, content):
    replied = {"content": encode(content)} | ({"msgType": kind} if kind else {})
    in_rich_text = {"richText": [{"text": "why?"}], "repliedMsg": replied}

    assert read({"msgtype": kind, "content": encode(content)}).text == LOG
    for data in (quoting(replied), {"msgtype": "richText", "content": encode(in_rich_text)}):
        message = read(data)
        assert (message.text, message.quoted.text) == ("why?", LOG)


@pytest.mark.parametrize("log", [LOG, '{"level": "error", "msg": "Killed"}', "[1, 2]"])
def test_a_quote_that_is_a_plain_string_stays_one(log):
    assert read(quoting({"msgType": "text", "content": log})).quoted.text == log
    assert read(quoting({"msgType": "richText", "content": pieces(log)})).quoted.text == log


@AS_SENT
def test_files_and_pictures_are_found_alone_and_in_a_record(encode):
    entries = [
        {"msgType": "file", **FILE},
        {"msgType": "picture", "content": {"downloadCode": "shot"}},
        {"msgType": "unknownMsgType"},
    ]

    record = read({"msgtype": "chatRecord", "content": encode({"chatRecord": encode(entries)})})

    assert record.attachments == [Attachment("job.log", "code"), Attachment("", "shot", True)]
    assert record.unread == [Unread("kind", "unknownMsgType")]
    assert read({"msgtype": "file", "content": encode(FILE)}).attachments == record.attachments[:1]


@pytest.mark.parametrize(
    ("replied", "unread"),
    [
        ({"msgType": "file", "content": {"fileName": "job.log"}}, Unread("withheld", "job.log")),
        ({"msgType": "chatRecord", "content": {"summary": "Lin: Trace…"}}, Unread("forward")),
        ({"msgType": "video", "content": {"downloadCode": "v"}}, Unread("kind", "video")),
        ({"msgType": "text"}, Unread("quote")),
        (None, Unread("quote")),
    ],
)
def test_what_dingtalk_holds_back_is_named(replied, unread):
    assert read(quoting(replied)).quoted.unread == [unread]


def test_the_bots_own_reply_is_known():
    replied = {"senderId": "bot", "msgType": "text", "content": {"text": "Known case"}}

    assert read(quoting(replied) | {"chatbotUserId": "bot"}).quoted.is_bots_own
