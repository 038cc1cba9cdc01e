"""Brings the database to this release's schema, all or nothing."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from kb.models.upkeep import rebuild_outdated

_ADVISORY_LOCK = int.from_bytes(b"faultbk")


def prepare_storage() -> None:
    """Migrate, work by the stored packs, and derive what is outdated.

    It takes no database lock when there is nothing to do.
    """
    with taking_turns():
        if _has_pending_migrations():
            with schema_transaction():
                call_command("migrate", interactive=False, verbosity=0)
        rebuild_outdated()


@contextmanager
def taking_turns() -> Iterator[None]:
    """One process at a time may change the schema, on however many machines."""
    if connection.vendor == "sqlite":
        # Taken before connecting: SQLite does not wait when two connections turn WAL on at once.
        with FileLock(settings.FAULTBOOK_DATA / "schema.lock"):
            yield
        return
    with connection.taking_turn(_ADVISORY_LOCK):  # type: ignore[attr-defined]
        yield


@contextmanager
def schema_transaction() -> Iterator[None]:
    """A transaction that may hold several migrations, so that a kill leaves no half of them."""
    # SQLite can turn foreign keys off, as its schema changes need, only outside a transaction.
    with connection.constraint_checks_disabled(), transaction.atomic():
        yield


def _has_pending_migrations() -> bool:
    executor = MigrationExecutor(connection)
    known = executor.loader.disk_migrations
    for app, name in executor.loader.applied_migrations:
        if app == "kb" and (app, name) not in known:
            raise CommandError(
                f"The data is from a newer release of Faultbook (migration {name}): "
                "install that release, or restore a backup made by this one."
            )
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))
