"""Slack's slash command."""

import hashlib
import hmac
import html
import re
import time
from functools import partial

from django.conf import settings
from django.http import HttpRequest
from django.utils import translation
from django.utils.crypto import constant_time_compare

from kb.chat.lookup import reply_language
from kb.chat.slack.late_replies import in_time, is_slacks
from kb.chat.slash_commands import command_reply, ephemeral

_REPLAY_SECONDS = 300
# <https://example.org/a|example.org/a>, as Slack wraps what looks like an address
_LINK = re.compile(r"<((?:https?|mailto):[^<>|]{1,2000})(?:\|([^<>]{1,2000}))?>")


def is_genuine(request: HttpRequest) -> bool:
    sent_at = request.headers.get("X-Slack-Request-Timestamp", "")
    if not re.fullmatch("[0-9]{1,12}", sent_at) or (
        abs(time.time() - int(sent_at)) > _REPLAY_SECONDS
    ):
        return False
    secret = settings.FAULTBOOK_SLACK_SIGNING_SECRET.encode()
    signed = hmac.new(secret, f"v0:{sent_at}:".encode() + request.body, hashlib.sha256)
    signature = request.headers.get("X-Slack-Signature", "")
    return constant_time_compare(signature, f"v0={signed.hexdigest()}")


def answer(request: HttpRequest) -> dict[str, object]:
    text = _LINK.sub(lambda link: link[2] or link[1], request.POST.get("text", ""))
    text = re.sub("&(?:amp|lt|gt);", lambda entity: html.unescape(entity[0]), text)
    reply = partial(command_reply, request, "slack", text, "slack")
    if not is_slacks(response_url := request.POST.get("response_url", "")):
        return ephemeral(reply())
    with translation.override(reply_language(text, None)):
        return ephemeral(in_time(reply, response_url))
