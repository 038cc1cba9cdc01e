import hashlib
import hmac
import time
from urllib.parse import urlencode

import pytest

from kb.models import Feedback, SlashConversation
from tests.api.samples import CASE, ERROR, LOG

FORM = "application/x-www-form-urlencoded"
SECRET = "a-signing-secret"
IDS = {"user_id": "U1", "channel_id": "C1", "team_id": "T1", "user_name": "lin"}


@pytest.fixture(autouse=True)
def _set_up(settings, case):
    settings.FAULTBOOK_SLACK_SIGNING_SECRET = SECRET
    settings.FAULTBOOK_MATTERMOST_TOKENS = ["team-one", "team-two"]
    settings.FAULTBOOK_REQUIRE_LOGIN = True
    settings.FAULTBOOK_SLACK_ALLOWED = settings.FAULTBOOK_MATTERMOST_ALLOWED = ["U1"]


def slack(api, text, *, secret=SECRET, age=0, tampered="", **fields):
    body = urlencode({"command": "/faultbook", "text": text, **IDS, **fields})
    sent_at = int(time.time()) - age
    signed = hmac.new(secret.encode(), f"v0:{sent_at}:{body}".encode(), hashlib.sha256).hexdigest()
    headers = {"X-Slack-Request-Timestamp": str(sent_at), "X-Slack-Signature": f"v0={signed}"}
    return api.post("/api/v1/chat/slack/", body + tampered, FORM, headers=headers)


def mattermost(api, **fields):
    return api.post("/api/v1/chat/mattermost/", urlencode(IDS | fields), FORM)


def test_slack_gets_the_lookups_reply_for_the_asker_alone(api):
    answer = slack(api, LOG).json()

    assert answer["response_type"] == "ephemeral"
    assert answer["text"].startswith(f"*Known case: {CASE['title']}*")


def test_slacks_escapes_and_automatic_links_are_undone(api):
    typed = ERROR.replace("libexample.so", "<http://libexample.so|libexample.so>") + " a &amp; b"

    assert f"{ERROR} a &amp; b" in slack(api, typed).json()["text"]


@pytest.mark.parametrize(
    "fault", [{"secret": "another"}, {"age": 400}, {"age": -400}, {"tampered": "x"}]
)
def test_a_forged_or_replayed_slack_command_is_refused(api, fault):
    assert slack(api, LOG, **fault).status_code == 403


def test_mattermost_gets_markdown_with_any_teams_token(api):
    answer = mattermost(api, token="team-two", text=LOG).json()

    assert answer["text"].startswith(f"**Known case: {CASE['title']}**")


@pytest.mark.parametrize("fields", [{}, {"token": ""}, {"token": "team"}, {"token": "令牌"}])
def test_a_wrong_mattermost_token_is_refused(api, fields):
    assert mattermost(api, text=LOG, **fields).status_code == 403


@pytest.mark.parametrize(
    ("is_closed", "listed", "is_answered"),
    [
        (False, [], True),
        (False, ["U2"], False),
        (True, [], False),
        (True, ["U2", "lin"], False),
        (True, ["U2", "C1"], True),
        (True, ["T1"], True),
        (True, ["*"], True),
    ],
)
def test_who_is_answered(api, settings, is_closed, listed, is_answered):
    settings.FAULTBOOK_REQUIRE_LOGIN = is_closed
    settings.FAULTBOOK_SLACK_ALLOWED = settings.FAULTBOOK_MATTERMOST_ALLOWED = listed

    for answer in (slack(api, LOG), mattermost(api, token="team-one", text=LOG)):
        text = answer.json()["text"]
        assert (CASE["title"] in text) == is_answered
        assert ("your ID U1 or this chat's ID C1" in text) != is_answered


def test_commands_are_one_conversation_of_which_no_typed_text_is_stored(api, settings):
    settings.FAULTBOOK_SLACK_ALLOWED = ["*"]
    slack(api, LOG)
    stored = str(list(SlashConversation.objects.values()))
    assert not any(each in stored for each in ("ImportError", "train.py", "U1"))

    assert "nothing was saved" in slack(api, "that fixed it", user_id="U2").json()["text"]
    assert "Not for your versions" in slack(api, "I have CANN 8.2").json()["text"]
    assert "is saved" in slack(api, "that fixed it").json()["text"]
    assert Feedback.objects.get().environment["cann"] == "8.2"


def test_a_command_with_no_text_gets_the_usage(api):
    assert slack(api, "").json()["text"].startswith("Send me a log")


def test_the_commands_are_off_until_they_are_set_up(api, settings):
    settings.FAULTBOOK_SLACK_SIGNING_SECRET, settings.FAULTBOOK_MATTERMOST_TOKENS = "", []

    assert slack(api, LOG, secret="").status_code == mattermost(api, token="").status_code == 404
