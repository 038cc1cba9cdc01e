"""Slash commands of Slack and Mattermost. Each is off until its secret is set."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt

from kb.access.refusals import api_error, json_response
from kb.chat.mattermost import command as mattermost_command
from kb.chat.slack import command as slack_command
from kb.intake import announced_size

_MAX_BODY_BYTES = 2**20  # far more than either platform lets a message hold


@csrf_exempt
def slack(request: HttpRequest) -> HttpResponse:
    if refusal := _unfit(request, is_on=bool(settings.FAULTBOOK_SLACK_SIGNING_SECRET)):
        return refusal
    if not slack_command.is_genuine(request):
        return _unproven(request)
    return json_response(slack_command.answer(request))


@csrf_exempt
def mattermost(request: HttpRequest) -> HttpResponse:
    if refusal := _unfit(request, is_on=bool(settings.FAULTBOOK_MATTERMOST_TOKENS)):
        return refusal
    if not mattermost_command.is_genuine(request):
        return _unproven(request)
    return json_response(mattermost_command.answer(request))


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
