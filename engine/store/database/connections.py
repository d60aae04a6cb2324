"""Connections to SQLite or PostgreSQL."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Coroutine, Sequence
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import (
    URL,
    ColumnElement,
    Connection,
    Dialect,
    Executable,
    NullPool,
    Row,
    event,
    func,
    text,
)
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from engine.store.database import postgres
from engine.store.database.condition import Condition, is_damage, is_outage
from engine.store.database.urls import parse_url

T = TypeVar("T")

PRAGMAS = "journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"
APPLICATION = "dreamtable"  # PostgreSQL lists the bot's connections under this name.
PATIENCE = 5  # seconds to wait for a locked file or a new connection
SILENCE = 20.0  # seconds before a server that stopped answering counts as gone

_LOCK = text("SELECT pg_advisory_xact_lock(key) FROM unnest(CAST(:keys AS bigint[])) AS key")
# A process whose machine vanished would hold its locks until the server noticed, hours later.
_LOCK_BRIEFLY = text(
    f"{_LOCK.text}, set_config('idle_in_transaction_session_timeout', '{SILENCE:g}s', true)"
)


class Database:
    """One connection that writes, and a few that read."""

    def __init__(self, url: str) -> None:
        self.url = parse_url(url)
        is_file = self.url.get_backend_name() == "sqlite"
        self.file = Path(str(self.url.database)).expanduser() if is_file else None
        if self.file:
            self.url = self.url.set(database=str(self.file))
        self.condition = Condition()
        self.silence = None if is_file else SILENCE
        self._gathering: dict[object, tuple[list[int], asyncio.Task[dict[int, Row[Any]]]]] = {}
        self._reads: set[asyncio.Task[Any]] = set()
        self.writing = self._engine(pool_size=1)
        self.reading = self._engine(
            pool_size=3,
            isolation_level="AUTOCOMMIT",
            skip_autocommit_rollback=True,  # A read leaves nothing to roll back.
            pool_pre_ping=not is_file,
        )
        if is_file:
            event.listen(self.writing.sync_engine, "begin", _begin_immediate)

    async def read(self, query: Executable, **values: Any) -> Sequence[Row[Any]]:
        return await asyncio.shield(self._start(self._read(query, values)))

    async def read_one(self, query: Executable, key: int, **values: str) -> Row[Any] | None:
        """The row whose first column is `key`, from a query that takes a list of `keys`.

        Callers who ask in the same turn of the event loop share one statement.
        """
        question = query, *values.values()

        async def ask() -> dict[int, Row[Any]]:
            keys, _ = self._gathering.pop(question)
            return {row[0]: row for row in await self._read(query, {"keys": keys, **values})}

        if question not in self._gathering:
            self._gathering[question] = [], self._start(ask())
        keys, rows = self._gathering[question]
        keys.append(key)
        return (await asyncio.shield(rows)).get(key)

    async def lock(
        self, connection: AsyncConnection, keys: set[int], *, briefly: bool = False
    ) -> None:
        """Keep other processes off these games or owners until the transaction ends.

        With `briefly`, the server ends the transaction if this process falls silent.
        """
        if not self.file:
            # Everyone locks in the same order, so nobody deadlocks.
            await connection.execute(_LOCK_BRIEFLY if briefly else _LOCK, {"keys": sorted(keys)})

    async def close(self) -> None:
        while self._reads:  # Disposing of a pool leaves open the connections that are in use.
            await asyncio.wait(self._reads)
        await self.reading.dispose()
        await self.writing.dispose()

    def _start(self, read: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """Run a read as a task that finishes even if its caller is cancelled.

        When a read is cancelled twice, SQLAlchemy stops aiosqlite's thread while aiosqlite is
        still waiting for it, and the process never exits.
        """

        def forget(task: asyncio.Task[T]) -> None:
            self._reads.remove(task)
            if not task.cancelled():
                task.exception()  # Otherwise asyncio logs an error that no caller waited for.

        task = asyncio.create_task(read, name="read")
        self._reads.add(task)
        task.add_done_callback(forget)
        return task

    async def _read(self, query: Executable, values: dict[str, Any]) -> Sequence[Row[Any]]:
        try:
            async with asyncio.timeout(self.silence), self.reading.connect() as connection:
                return (await connection.execute(query, values)).all()
        except Exception as error:
            if not is_outage(error) and not is_damage(error):
                raise
            raise self.condition.report(error) from None

    def _engine(self, **options: Any) -> AsyncEngine:
        options |= {"max_overflow": 0, "hide_parameters": True}
        if not self.file:
            return postgres.engine(self.url, APPLICATION, PATIENCE, **options)
        engine = create_async_engine(self.url, connect_args={"timeout": PATIENCE}, **options)
        event.listen(engine.sync_engine, "connect", _set_up_sqlite)
        return engine


@asynccontextmanager
async def transaction(url: URL, *, snapshot: bool = False) -> AsyncIterator[AsyncConnection]:
    """A transaction on a connection of its own, which changes no setting of a SQLite file.

    With `snapshot`, all its reads see the database as it stood at one moment.
    """
    options: dict[str, Any] = {"poolclass": NullPool, "hide_parameters": True}
    if url.get_backend_name() == "sqlite":
        engine = create_async_engine(url, connect_args={"timeout": PATIENCE}, **options)
        # The driver's own BEGIN would leave reads and DDL outside the transaction.
        event.listen(engine.sync_engine, "begin", lambda c: c.exec_driver_sql("BEGIN"))
    else:
        options |= {"isolation_level": "REPEATABLE READ"} if snapshot else {}
        engine = postgres.engine(url, "copying", PATIENCE, **options)
    try:
        async with engine.begin() as connection:
            yield connection
    finally:
        await engine.dispose()


def holds(dialect: Dialect, column: ColumnElement[bytes], part: bytes) -> ColumnElement[bool]:
    """Whether the column contains `part`. It reads every row, so keep it for rare jobs."""
    position = func.instr if dialect.name == "sqlite" else func.pg_catalog.position
    return position(column, part) > 0


def empty_wal(file: Path) -> None:
    """Move SQLite's write-ahead log into the file, unless another connection is in the way."""
    with suppress(sqlite3.Error), closing(sqlite3.connect(file, timeout=0.2)) as connection:
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _set_up_sqlite(connection: Any, record: object) -> None:
    # We begin transactions ourselves. The driver would leave reads and DDL outside them.
    connection.isolation_level = None
    cursor = connection.cursor()
    for pragma in PRAGMAS:
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()


def _begin_immediate(connection: Connection) -> None:
    # A plain BEGIN fails at once, whatever the timeout, if someone writes after its first read.
    connection.exec_driver_sql("BEGIN IMMEDIATE")
