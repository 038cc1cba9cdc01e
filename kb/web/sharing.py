"""Storing and deleting shared results, without making a reader wait for the write lock."""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from kb.curation.background_writes import backlog
from kb.models import SharedResult

MAX_SHARED_RESULTS = 20_000

_MAX_DAYS = 36_500  # a date cannot be arbitrarily far away


def share_result(excerpt: str, versions: dict[str, str], owner: str) -> SharedResult | None:
    """None if there is no room. While the database is busy, the result is stored a little later."""
    delete_expired()
    if SharedResult.objects.current().count() >= MAX_SHARED_RESULTS:
        return None
    expires_at = timezone.now() + timedelta(days=min(settings.FAULTBOOK_SHARE_DAYS, _MAX_DAYS))
    result = SharedResult(excerpt=excerpt, versions=versions, owner=owner, expires_at=expires_at)
    backlog.write_soon(result.save)
    return result


def withdraw_result(token: str) -> None:
    def delete() -> None:
        SharedResult.objects.filter(token=token).delete()

    backlog.write_soon(delete)


def is_stored(token: str) -> bool:
    return SharedResult.objects.filter(token=token).exists()


def delete_expired() -> None:
    """The portal has no scheduler, so its visitors set this off."""

    def delete() -> None:
        SharedResult.objects.expired().delete()

    if SharedResult.objects.expired().exists():
        backlog.write_later(delete)
