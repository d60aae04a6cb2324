"""aiosqlite, with one trip to its thread for each statement.

Left alone it takes a trip each to open a cursor, run it, fetch from it and close it. Every trip
waits its turn in the event loop, and costs more than most of our statements do.
"""

import asyncio
import sqlite3
from collections.abc import Iterable
from functools import partial
from typing import Any, Self

import aiosqlite
from aiosqlite.context import contextmanager

READ_AHEAD = 500  # rows


class _Cursor(aiosqlite.Cursor):
    _ahead: list[sqlite3.Row]
    _has_more = False

    async def execute(self, sql: str, parameters: Any = ()) -> Self:
        def run() -> list[sqlite3.Row]:
            return self._cursor.execute(sql, parameters).fetchmany(READ_AHEAD)

        self._has_more = True  # so that it is closed if this is cancelled
        self._ahead = await self._execute(run)  # type: ignore[no-untyped-call]
        self._has_more = len(self._ahead) == READ_AHEAD
        return self

    async def fetchmany(self, size: int | None = None) -> Iterable[sqlite3.Row]:
        size = size or self.arraysize
        if len(self._ahead) < size and self._has_more:
            self._ahead += await super().fetchmany(size)
        rows, self._ahead = self._ahead[:size], self._ahead[size:]
        return rows

    async def fetchone(self) -> sqlite3.Row | None:
        return next(iter(await self.fetchmany(1)), None)

    async def fetchall(self) -> Iterable[sqlite3.Row]:
        rows, self._ahead = self._ahead, []
        return [*rows, *await super().fetchall()] if self._has_more else rows

    async def close(self) -> None:
        if self._has_more:  # one that was read to its end holds nothing
            await super().close()


class _Connection(aiosqlite.Connection):
    @contextmanager
    async def cursor(self) -> _Cursor:  # type: ignore[override]
        return _Cursor(self, self._conn.cursor())

    def stop(self) -> asyncio.Future[Any] | None:
        # A second request would wait for ever on the ended thread, and keep the bot from exiting.
        return super().stop() if self._running else None

    async def rollback(self) -> None:
        if self.in_transaction:  # the pool asks for one after every use
            await super().rollback()


def connect(file: str, **options: Any) -> aiosqlite.Connection:
    opener = partial(sqlite3.connect, file, **options)
    connection = _Connection(opener, iter_chunk_size=READ_AHEAD)
    connection._thread.daemon = True  # as SQLAlchemy makes it
    return connection
