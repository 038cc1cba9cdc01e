"""What Slack's and Mattermost's slash commands have in common."""

from dataclasses import asdict
from datetime import timedelta

from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone, translation
from django.utils.crypto import salted_hmac

from kb.chat.admission import Asker
from kb.chat.conversation import KEPT_SECONDS, Conversation
from kb.chat.lookup import look_up, refusal_reply, reply_language
from kb.curation.background_writes import background_writes
from kb.intake import LogRefusedError, read_paste
from kb.models import SlashConversation


def command_reply(request: HttpRequest, platform: str, text: str, format: str) -> str:
    person, chat, team = (request.POST.get(f"{of}_id", "") for of in ("user", "channel", "team"))
    asker = Asker(platform, person, chat, (team,))
    if not asker.is_allowed:
        with translation.override(reply_language(text, None)):
            return asker.refusal(format)
    name = f"{platform} {team} {chat} {person}"
    key = salted_hmac("kb.chat.slash", name, algorithm="sha256").hexdigest()
    try:
        text = read_paste(text).text if text.strip() else ""
        earlier = _recalled(key) if person else None
        found = look_up(
            text, conversation=earlier, voter=asker.voter, format=format, request=request
        )
    except LogRefusedError as refusal:
        return refusal_reply(str(refusal), format)
    if found.conversation:
        _remember(key, found.conversation)
    return found.reply


def ephemeral(text: str) -> dict[str, object]:
    """For the asker alone: a reply to the channel makes Slack show the command, secrets and all."""
    return {"response_type": "ephemeral", "text": text}


def _recalled(key: str) -> Conversation:
    since = timezone.now() - timedelta(seconds=KEPT_SECONDS)
    row = SlashConversation.objects.filter(asker=key, answered_at__gt=since).first()
    return Conversation(**row.state) if row else Conversation()


def _remember(key: str, conversation: Conversation) -> None:
    """The next command may come to another worker, and the database gets no paste unasked."""
    now = timezone.now()
    row = {"state": asdict(conversation.without_log()), "answered_at": now}

    @transaction.atomic
    def store() -> None:
        expired = now - timedelta(seconds=KEPT_SECONDS)
        SlashConversation.objects.filter(answered_at__lte=expired).delete()
        SlashConversation.objects.update_or_create(asker=key, defaults=row)

    background_writes.write_later(store)
    background_writes.flush(0.2)  # so that a quick “2” finds it, unless the database is busy
