import pytest

from kb.chat.messages import Attachment, Message, Unread
from kb.chat.wecom.reading import read

TEXT = {"msgtype": "text", "text": {"content": "why?"}}
IMAGE = {"msgtype": "image", "image": {"url": "an-address", "aeskey": "k"}}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ({"msgtype": "voice", "voice": {"content": "显存爆了"}}, Message("显存爆了", (), ())),
        (
            {"msgtype": "mixed", "mixed": {"msg_item": [TEXT, IMAGE]}},
            Message("why?", [Attachment("", "an-address", True, ("k",))], []),
        ),
        ({"msgtype": "video", "video": {"url": "x"}}, Message(unread=[Unread("kind", "video")])),
        ({"msgtype": "file", "file": {}}, Message(unread=[Unread("withheld", "file")])),
    ],
)
def test_each_kind_is_read_or_named_by_itself_and_as_a_quote(body, expected):
    assert read(body) == read(TEXT | {"quote": body}).quoted == expected
