"""Storing and deleting shared results."""

import json
from collections.abc import Sequence
from datetime import timedelta

from django.conf import settings
from django.db import OperationalError
from django.utils import timezone
from django.utils.crypto import salted_hmac

from kb.curation.background_writes import background_writes
from kb.curation.prompt_writes import empty_write_ahead_log, prompt_write
from kb.diagnosis.snapshot import Snapshot
from kb.models import SharedResult

MAX_SHARED_RESULTS = 20_000
_MAX_DAYS = 36_500  # a date cannot be arbitrarily far away


def share_result(
    excerpt: str, snapshot: Snapshot, versions: dict[str, str], reader: str
) -> SharedResult | None:
    """None if there is no room. A reader who shares the same again gets the same link."""
    delete_expired()
    days = min(settings.FAULTBOOK_SHARE_DAYS, _MAX_DAYS)
    content = {"excerpt": excerpt, "versions": versions, "owner": _hashed(reader)}
    digest = _hashed(json.dumps(content, sort_keys=True))
    renewed = {"snapshot": snapshot, "expires_at": timezone.now() + timedelta(days=days)}
    with prompt_write():
        SharedResult.objects.expired().filter(digest=digest).delete()
        if SharedResult.objects.current().exclude(digest=digest).count() >= MAX_SHARED_RESULTS:
            return None
        return SharedResult.objects.update_or_create(digest=digest, defaults=content | renewed)[0]


def is_owner(result: SharedResult, identities: Sequence[str]) -> bool:
    return result.owner in map(_hashed, identities)


def withdraw_result(result: SharedResult) -> None:
    """With its twins, which a double click may have left and whose links its owner never saw."""
    same = {"owner": result.owner, "excerpt": result.excerpt, "versions": result.versions}
    with prompt_write():
        SharedResult.objects.filter(**same).delete()
    try:
        empty_write_ahead_log()
    except OperationalError:
        background_writes.write_later(empty_write_ahead_log)


def delete_expired() -> None:
    """The portal has no scheduler, so its visitors set this off."""

    def delete() -> None:
        SharedResult.objects.expired().delete()
        empty_write_ahead_log()

    if SharedResult.objects.expired().exists():
        background_writes.write_later(delete)


def _hashed(text: str) -> str:
    return salted_hmac("kb.web.share", text, algorithm="sha256").hexdigest()
