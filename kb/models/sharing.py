"""Results that their owners chose to share."""

import secrets

from django.db import models
from django.utils import timezone


def new_token() -> str:
    return secrets.token_hex(16)


class SharedResultQuerySet(models.QuerySet["SharedResult"]):
    def current(self) -> "SharedResultQuerySet":
        return self.filter(expires_at__gt=timezone.now())

    def expired(self) -> "SharedResultQuerySet":
        return self.filter(expires_at__lte=timezone.now())


class SharedResult(models.Model):
    """A redacted excerpt, and what was found in the logs that it was taken from."""

    token = models.CharField(primary_key=True, max_length=32, default=new_token)
    excerpt = models.TextField()
    snapshot = models.JSONField(default=dict)  # see kb.diagnosis.snapshot; empty if there is none
    versions = models.JSONField(default=dict)  # the owner's corrections to what the excerpt says
    owner = models.CharField(max_length=64)  # a keyed hash, which lets them withdraw the link
    # Of owner and content, so that a double click makes one link. Null where it was not taken.
    digest = models.CharField(max_length=64, null=True, unique=True)  # noqa: DJ001
    expires_at = models.DateTimeField(db_index=True)

    objects = SharedResultQuerySet.as_manager()

    def __str__(self) -> str:
        return f"result shared until {self.expires_at:%Y-%m-%d}"
