"""Copying every row from one database to another, of either kind, and checking the result."""

import hashlib
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from typing import Any

from sqlalchemy import URL, Connection, MetaData, NullPool, Row, Table, event, func, select
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from engine.refusal import Refusal
from engine.store.database import postgres, schema
from engine.store.database.connections import PATIENCE

ROWS_AT_ONCE = 500

# Told how many rows are done and how many there are. Each counts twice: written, then checked.
Progress = Callable[[int, int], None]
Counts = dict[str, int]  # rows, by table


def quietly(done: int, total: int) -> None:
    pass


@asynccontextmanager
async def transaction(url: URL, *, snapshot: bool = False) -> AsyncIterator[AsyncConnection]:
    """A connection apart from the bot's. Unlike those, it sets nothing in a SQLite file."""
    options: dict[str, Any] = {"poolclass": NullPool, "hide_parameters": True}
    if url.get_backend_name() == "sqlite":
        engine = create_async_engine(url, connect_args={"timeout": PATIENCE}, **options)
        # The driver's own BEGIN leaves reads and DDL outside.
        event.listen(engine.sync_engine, "begin", lambda c: c.exec_driver_sql("BEGIN"))
    else:
        options |= {"isolation_level": "REPEATABLE READ"} if snapshot else {}
        engine = postgres.engine(url, "copying", PATIENCE, **options)
    try:
        async with engine.begin() as connection:
            yield connection
    finally:
        await engine.dispose()


async def copy_rows(source: AsyncConnection, target: AsyncConnection, progress: Progress) -> Counts:
    """Give an empty target the source's schema and rows, then read them back and compare."""
    revision = await source.run_sync(schema.known_revision)
    if revision is None:
        raise Refusal("it holds no Dreamtable data")
    await target.run_sync(schema.upgrade, revision)
    tables = await target.run_sync(our_tables)
    counts = {
        table.name: await source.scalar(select(func.count()).select_from(table)) or 0
        for table in tables
    }
    done, total = 0, 2 * sum(counts.values())
    for table in tables:
        difference = 0
        async for rows in _batches(source, table):
            await target.execute(table.insert(), [row._asdict() for row in rows])
            difference += _digest(rows)
            progress(done := done + len(rows), total)
        async for rows in _batches(target, table):
            difference -= _digest(rows)
            progress(done := done + len(rows), total)
        if difference:
            raise Refusal(f"the copy of the {table.name} table differs from the original")
    return counts


def our_tables(connection: Connection) -> list[Table]:
    """The tables as they are in that database, parents first, but not those of other programs."""
    found = MetaData()
    found.reflect(connection, only=lambda name, _: name in schema.TABLE_NAMES)
    return [table for table in found.sorted_tables if table.name in schema.TABLE_NAMES]


async def _batches(connection: AsyncConnection, table: Table) -> AsyncIterator[Sequence[Row[Any]]]:
    async with connection.stream(select(table)) as result:
        async for rows in result.partitions(ROWS_AT_ONCE):
            yield rows


def _digest(rows: Sequence[Row[Any]]) -> int:
    """A sum, since the two databases give their rows in different orders."""
    return sum(int.from_bytes(hashlib.sha256(repr(tuple(row)).encode()).digest()) for row in rows)
