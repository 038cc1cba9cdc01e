"""Writes that a reader is told of: stored before the reply, or refused after a short wait."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import OperationalError, connection, transaction

# An import can hold the lock for minutes, and each waiting reader holds a thread.
PATIENCE_SECONDS = 3


@contextmanager
def prompt_write() -> Iterator[None]:
    """A transaction. kb.storage_faults words what it raises when the lock or the disk fails it."""
    if connection.vendor == "sqlite":
        with _sqlite_waiting(PATIENCE_SECONDS), transaction.atomic():
            yield
        return
    with transaction.atomic():
        with connection.cursor() as cursor:
            cursor.execute(f"SET LOCAL lock_timeout = '{PATIENCE_SECONDS}s'")
        yield


def empty_write_ahead_log() -> None:
    """SQLite keeps deleted text there. It raises while another connection still needs the log."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        return
    with _sqlite_waiting(1), connection.cursor() as cursor:
        is_blocked, *_pages = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    if is_blocked:
        raise OperationalError("The write-ahead log is in use.")


@contextmanager
def _sqlite_waiting(seconds: int) -> Iterator[None]:
    connection.ensure_connection()
    # Django's cursor would refuse to set it back inside a transaction that has failed.
    sqlite, usual = connection.connection, settings.FAULTBOOK_LOCK_SECONDS
    sqlite.execute(f"PRAGMA busy_timeout = {1000 * min(seconds, usual)}")
    try:
        yield
    finally:
        if connection.connection is sqlite:
            sqlite.execute(f"PRAGMA busy_timeout = {1000 * usual}")
