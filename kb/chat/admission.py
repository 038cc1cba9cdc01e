"""Whom a bot answers."""

from dataclasses import dataclass

from django.conf import settings
from django.utils.translation import gettext as _

from kb.chat.lookup import refusal_reply


@dataclass(frozen=True)
class Asker:
    """By the platform's ids, which unlike names nobody can choose for themselves."""

    platform: str
    person: str
    chat: str
    other_ids: tuple[str, ...] = ()  # the person's further ids, or their team's

    @property
    def is_allowed(self) -> bool:
        if not (allowed := allowed_ids(self.platform)):
            return not settings.FAULTBOOK_REQUIRE_LOGIN
        return bool({"*", self.person, self.chat, *self.other_ids}.intersection(allowed))

    @property
    def voter(self) -> str:
        return f"{self.platform}:{self.person}"

    def refusal(self, format: str = "text") -> str:
        sentence = _(
            "I answer only the people and chats that the portal's operator has listed. Ask them to "
            "add your ID %(person)s or this chat's ID %(chat)s to %(setting)s."
        ) % {
            "person": self.person or "?",
            "chat": self.chat or "?",
            "setting": list_setting(self.platform),
        }
        return refusal_reply(sentence, format)


def list_setting(platform: str) -> str:
    return f"FAULTBOOK_{platform.upper()}_ALLOWED"


def allowed_ids(platform: str) -> list[str]:
    return list(getattr(settings, list_setting(platform)))
