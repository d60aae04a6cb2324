"""Copying every row from one database to another, of either kind, and checking the result."""

import hashlib
from collections.abc import AsyncIterator, Callable, Sequence
from typing import Any

from sqlalchemy import Connection, MetaData, Row, Table, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.refusal import Refusal
from engine.store.database import schema

ROWS_AT_ONCE = 500

# It is called with the rows done and the total. A row counts when written, and again when checked.
Progress = Callable[[int, int], None]
Counts = dict[str, int]  # rows, by table


def quietly(done: int, total: int) -> None:
    """The `Progress` that shows nothing."""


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
    """The sum of the rows' hashes. A sum ignores their order, which differs between databases."""
    return sum(int.from_bytes(hashlib.sha256(repr(tuple(row)).encode()).digest()) for row in rows)
