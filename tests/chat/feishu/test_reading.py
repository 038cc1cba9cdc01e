import json

import pytest

from kb.chat.calls import PlatformError
from kb.chat.feishu.reading import Reader
from kb.chat.messages import Unread

CAPTION = [[{"tag": "at", "user_id": "@_user_1"}, {"tag": "text", "text": "why?"}]]
FILES = [{"file_key": f"key{n}", "file_name": f"rank{n}.log"} for n in (0, 1)]
INLINE = [[{"tag": "file", **each}] for each in FILES]
OWN, MONITOR = ({"sender_type": "app", "id": id} for id in ("cli_own", "cli_monitor"))


def read(kind, content, parent=(), **stored):
    def fetch(id):
        if not (items := stored.get(id) or parent):
            raise PlatformError("no permission")
        return items

    return Reader(fetch, "cli_own").read("om", kind, json.dumps(content), "up" * bool(parent))


def item(kind, content, **fields):
    return {"msg_type": kind, "body": {"content": json.dumps(content)}, **fields}


@pytest.mark.parametrize(
    "post",
    [
        {"title": "", "content": CAPTION, "files": FILES},
        {"content": CAPTION + INLINE},
        {"content": CAPTION + INLINE, "files": FILES},
        {"zh_cn": {"content": CAPTION, "files": FILES}},
        {"zh_cn": {"content": CAPTION}, "files": FILES},
        {"content_v2": CAPTION, "files": FILES},
    ],
)
def test_a_posts_files_are_found_wherever_they_stand(post):
    for message in (read("post", post), read("text", {"text": ""}, [item("post", post)]).quoted):
        assert message.text == "why?"
        assert [(each.name, each.key) for each in message.attachments] == [
            ("rank0.log", "key0"),
            ("rank1.log", "key1"),
        ]


def test_what_a_post_holds_besides_is_taken_or_named():
    row = [{"tag": "img", "image_key": "i"}, {"tag": "media"}, {"tag": "emotion"}]
    folder = {"file_key": "f", "file_name": "plog", "is_folder": True}

    message = read("post", {"content": [row], "files": [folder]})

    assert [each.is_picture for each in message.attachments] == [True]
    assert message.unread == [Unread("kind", "media"), Unread("folder", "plog")]


def test_forwarded_messages_are_read_in_order_at_any_depth_without_the_bots_own():
    items = [
        item("merge_forward", "Merged", message_id="om"),
        item("merge_forward", "Merged", message_id="inner", upper_message_id="om"),
        item("text", {"text": "second"}, upper_message_id="inner", create_time="20"),
        item("text", {"text": "first"}, upper_message_id="om", create_time="9"),
        item("text", {"text": "Known case"}, upper_message_id="om", sender=OWN),
        item("file", FILES[0], upper_message_id="om", message_id="held"),
        item("audio", {}, upper_message_id="om"),
    ]

    message = read("merge_forward", "Merged", om=items)

    assert message.text == "first\nsecond"
    assert message.attachments[0].more_keys == ("om", "held")
    assert message.unread == [Unread("kind", "audio")]
    assert read("text", {"text": ""}, items).quoted.text == message.text


def test_what_cannot_be_fetched_is_named():
    assert read("merge_forward", "Merged").unread == [Unread("forward")]
    deleted = [item("text", {"text": "gone"}, deleted=True)]
    assert read("text", {"text": "why?"}, deleted).quoted.unread == [Unread("quote")]


def test_another_apps_card_is_a_log_and_the_bots_own_reply_is_none():
    card = {"title": "Job failed", "elements": [[{"tag": "text", "text": "Killed"}]]}

    report, reply = (
        read("text", {"text": ""}, [item("interactive", card, sender=each)]).quoted
        for each in (MONITOR, OWN)
    )

    assert (report.text, report.is_bots_own) == ("Job failed\nKilled", False)
    assert reply.is_bots_own
