"""Mattermost's slash command."""

from django.conf import settings
from django.http import HttpRequest
from django.utils.crypto import constant_time_compare

from kb.chat.slash_commands import command_reply, ephemeral


def is_genuine(request: HttpRequest) -> bool:
    in_header = request.headers.get("Authorization", "").removeprefix("Token ")
    offered = request.POST.get("token") or in_header
    return any(
        constant_time_compare(offered, each) for each in settings.FAULTBOOK_MATTERMOST_TOKENS
    )


def answer(request: HttpRequest) -> dict[str, object]:
    reply = command_reply(request, "mattermost", request.POST.get("text", ""), "markdown")
    return ephemeral(reply) | {"skip_slack_parsing": True}
