"""Slash commands of Slack and Mattermost. Each is off until its secret is set."""

import hashlib
import hmac
import html
import re
import time

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import translation
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt

from kb.access.refusals import api_error, json_response
from kb.chat.admission import Asker
from kb.chat.asking import asker_language
from kb.chat.lookup import look_up, refusal_reply
from kb.intake import LogRefusedError, announced_size, read_paste

_REPLAY_SECONDS = 300
_MAX_BODY_BYTES = 2**20  # far more than either platform lets a message hold
# <https://example.org/a|example.org/a>, as Slack wraps what looks like an address
_SLACK_LINK = re.compile(r"<((?:https?|mailto):[^<>|]{1,2000})(?:\|([^<>]{1,2000}))?>")


@csrf_exempt
def slack(request: HttpRequest) -> HttpResponse:
    secret = settings.FAULTBOOK_SLACK_SIGNING_SECRET
    if refusal := _unfit(request, is_on=bool(secret)):
        return refusal
    sent_at = request.headers.get("X-Slack-Request-Timestamp", "")
    if not re.fullmatch("[0-9]{1,12}", sent_at) or (
        abs(time.time() - int(sent_at)) > _REPLAY_SECONDS
    ):
        return _unproven(request)
    signed = hmac.new(secret.encode(), f"v0:{sent_at}:".encode() + request.body, hashlib.sha256)
    signature = request.headers.get("X-Slack-Signature", "")
    if not constant_time_compare(signature, f"v0={signed.hexdigest()}"):
        return _unproven(request)
    text = _SLACK_LINK.sub(lambda link: link[2] or link[1], request.POST.get("text", ""))
    text = re.sub("&(?:amp|lt|gt);", lambda entity: html.unescape(entity[0]), text)
    return json_response(_reply(request, "slack", text, "slack"))


@csrf_exempt
def mattermost(request: HttpRequest) -> HttpResponse:
    tokens = settings.FAULTBOOK_MATTERMOST_TOKENS
    if refusal := _unfit(request, is_on=bool(tokens)):
        return refusal
    form = request.POST
    offered = form.get("token") or request.headers.get("Authorization", "").removeprefix("Token ")
    if not any(constant_time_compare(offered, token) for token in tokens):
        return _unproven(request)
    reply = _reply(request, "mattermost", form.get("text", ""), "markdown")
    return json_response(reply | {"skip_slack_parsing": True})


def _unfit(request: HttpRequest, *, is_on: bool) -> HttpResponse | None:
    if not is_on:
        return api_error(request, 404, "not_found", _("This slash command is not set up."))
    if request.method != "POST":
        response = api_error(request, 405, "method_not_allowed", _("Send the command by POST."))
        response["Allow"] = "POST"
        return response
    if announced_size(request) > _MAX_BODY_BYTES:
        return api_error(request, 413, "too_large", _("This is too long for a slash command."))
    return None


def _unproven(request: HttpRequest) -> HttpResponse:
    sentence = _("The command's signature or token is wrong, or its time is five minutes out.")
    return api_error(request, 403, "permission_denied", sentence)


def _reply(request: HttpRequest, platform: str, text: str, format: str) -> dict[str, object]:
    """For the asker alone: a reply to the channel makes Slack show the command, secrets and all."""
    person, chat, team = (request.POST.get(f"{of}_id", "") for of in ("user", "channel", "team"))
    asker = Asker(platform, person, chat, (team,))
    if not asker.is_allowed:
        with translation.override(asker_language(text) or translation.get_language()):
            return {"response_type": "ephemeral", "text": asker.refusal(format)}
    try:
        text = read_paste(text).text if text.strip() else ""
        reply = look_up(text, format=format, request=request).reply
    except LogRefusedError as refusal:
        reply = refusal_reply(str(refusal), format)
    return {"response_type": "ephemeral", "text": reply}
