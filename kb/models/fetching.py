"""Reads cases by id for a match, where the ORM's setting up would cost more than the query.

benchmarks/raw_sql.py shows what it saves.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from django.db import connection

from kb.models.case import Case


def cases_by_id(ids: Sequence[int]) -> list[Case]:
    if not ids:
        return []
    select, names, converters = _reading(connection.vendor)
    with connection.cursor() as cursor:
        cursor.execute(f"{select} WHERE id IN ({', '.join(['%s'] * len(ids))})", list(ids))
        rows = [list(row) for row in cursor.fetchall()]
    for row in rows:
        for place, convert, column in converters:
            row[place] = convert(row[place], column, connection)
    return [Case.from_db(connection.alias, names, row) for row in rows]


@cache
def _reading(_vendor: str) -> tuple[str, list[str], list[tuple[int, Callable[..., Any], Any]]]:
    fields, table = Case._meta.concrete_fields, Case._meta.db_table
    columns = [field.get_col(table) for field in fields]
    converters = [
        (place, convert, column)
        for place, column in enumerate(columns)
        for convert in connection.ops.get_db_converters(column)
        + column.get_db_converters(connection)
    ]
    names = [field.attname for field in fields]
    return (
        f"SELECT {', '.join(map(connection.ops.quote_name, names))} FROM {table}",
        names,
        converters,
    )
