"""For the few statements that a whole class runs in the same second, since building one with the ORM costs several
times as much as running it. Each must be the same on SQLite and PostgreSQL."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any, TypeVar
from uuid import UUID

from django.db import connection
from django.db.models import Model

M = TypeVar("M", bound=Model)
MOST_PREPARED_VALUES = 50  # a longer list seldom comes again, and the protocol takes 65,535


def _stored(value: object) -> Any:
    if isinstance(value, UUID):
        return value.hex  # as SQLite keeps it, and PostgreSQL reads it
    return connection.ops.adapt_datetimefield_value(value) if isinstance(value, datetime) else value


@contextmanager
def _planned_once(values: Sequence[object]) -> Iterator[None]:
    """PostgreSQL takes longer to plan these than to run them. Django's own cursor cannot prepare a statement, and its
    log of queries cannot show a prepared one."""
    driver = connection.connection if connection.vendor == "postgresql" else None
    if driver is None or connection.queries_logged or len(values) > MOST_PREPARED_VALUES:
        yield
        return
    from psycopg import Cursor  # slow to import, and a site on SQLite never needs it

    usual = driver.cursor_factory, driver.prepare_threshold
    driver.cursor_factory, driver.prepare_threshold = Cursor, 0
    try:
        yield
    finally:
        driver.cursor_factory, driver.prepare_threshold = usual


def places(values: Collection[object]) -> str:
    """For an `IN`, which may not be empty."""
    return ", ".join(["%s"] * len(values)) or "NULL"


def rows(sql: str, *values: object) -> list[tuple[Any, ...]]:
    """As the driver gives them: JSON is text."""
    with _planned_once(values), connection.cursor() as cursor:
        cursor.execute(sql, list(map(_stored, values)))
        return cursor.fetchall()


def instances(model: type[M], sql: str, *values: object) -> list[M]:
    with _planned_once(values):
        return list(model._default_manager.raw(sql, list(map(_stored, values))))


def change(sql: str, *values: object) -> int:
    """Returns the number of rows."""
    with _planned_once(values), connection.cursor() as cursor:
        cursor.execute(sql, list(map(_stored, values)))
        return int(cursor.rowcount)


def change_in_turn(sql: str, each: Iterable[Sequence[object]]) -> None:
    """So rows are locked in that order."""
    with connection.cursor() as cursor:
        cursor.executemany(sql, [list(map(_stored, values)) for values in each])
