"""Keeps nothing in the session: a pooler may give each transaction to another connection.

PgBouncer also refuses settings among the startup parameters, so each transaction makes its own.
"""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any

from django.conf import settings
from django.db.backends.postgresql import base

_QUERY = re.compile(r"[\s(]*(?:SELECT|INSERT|UPDATE|DELETE|WITH)\b", re.IGNORECASE)
_RETRY_SECONDS = 0.1


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._has_turn = False
        self.execute_wrappers.append(self._execute_alone)

    @contextmanager
    def taking_turn(self, lock: int) -> Iterator[None]:
        """Wait for an advisory lock, and meanwhile for any other lock, however long it takes."""
        # A transaction of another connection holds it, so it ends with this process at the latest.
        with closing(self.copy()) as holder:
            holder.set_autocommit(False)
            with holder.cursor() as cursor:
                while not _try_lock(cursor, lock):
                    holder.rollback()  # those who wait must not use up a pooler's connections
                    time.sleep(_RETRY_SECONDS)
            self._has_turn = True
            try:
                yield
            finally:
                self._has_turn = False
                holder.rollback()

    def chunked_cursor(self) -> Any:
        """A server's cursor outside a transaction would be left on some other connection."""
        return super().chunked_cursor() if self.in_atomic_block else self.cursor()

    def _set_autocommit(self, autocommit: bool) -> None:
        super()._set_autocommit(autocommit)  # type: ignore[misc]
        if not autocommit:  # a transaction begins
            with self.wrap_database_errors:
                self.connection.execute(self._local_settings())

    def _execute_alone(
        self, execute: Callable[..., Any], sql: Any, params: Any, many: bool, context: Any
    ) -> Any:
        """Statements that are sent together make one round trip and one transaction."""
        if many or not self.autocommit or not (isinstance(sql, str) and _QUERY.match(sql)):
            return execute(sql, params, many, context)
        prefix = self._local_settings()
        result = execute(prefix + sql, params, many, context)
        for _ in range(prefix.count(";")):
            context["cursor"].nextset()
        return result

    def _local_settings(self) -> str:
        seconds = 0 if self._has_turn else settings.FAULTBOOK_LOCK_SECONDS
        # Compiling a query takes longer than any of the portal's queries run. After an import, a
        # bitmap scan would be chosen to read every case of a common key where a match wants a few.
        return (
            f"SET LOCAL lock_timeout = '{seconds}s';"
            "SET LOCAL jit = off;"
            "SET LOCAL enable_bitmapscan = off;"
        )


def _try_lock(cursor: Any, lock: int) -> bool:
    # The transaction stays idle for as long as a migration takes.
    cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
    cursor.execute("SELECT pg_try_advisory_xact_lock(%s)", [lock])
    return bool(cursor.fetchone()[0])
