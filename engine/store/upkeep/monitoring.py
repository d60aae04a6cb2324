"""What `/healthz` and `/metrics` say of the database."""

import asyncio
import os
import shutil
import sqlite3
import threading
from contextlib import closing, suppress

from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.store.database.condition import RESTORE, Unsaved
from engine.store.database.connections import Database
from engine.store.database.tables import games, posts, shelf
from engine.store.database.writer import Writer
from engine.store.play import outbox
from engine.words import NOBODY

ROOM = 256 * 1024  # A disk with fewer free bytes will soon refuse a batch of moves.
_TRIAL = "trial-write"


async def trouble(database: Database, writer: Writer, patience: float) -> str | None:
    """What is wrong with the database, if anything. The answer quotes none of its rows."""
    condition = database.condition
    with suppress(Unsaved, TimeoutError):
        async with asyncio.timeout(patience):
            await database.read(select(games.c.id).limit(1))
            # Try a write, or a bot that nobody is using would report an old failure for ever.
            if condition.write_failure:
                with suppress(Unsaved):
                    await writer.run(_write_and_erase, NOBODY)
                    condition.write_failure = None
        if not condition.damage:
            if database.file and shutil.disk_usage(database.file.parent).free < ROOM:
                return "the database's disk is full. Free some space on it."
            failure = condition.write_failure
            return failure and f"the database can't be written: {failure}"
    if condition.damage:
        return f"the database is damaged: {condition.damage}"
    return "the database is out of reach"


async def look_for_damage(database: Database) -> None:
    """Read all of a SQLite file, or a damaged page would go unseen until a game needed it."""
    if not (file := database.file):
        return
    stop = threading.Event()

    def check() -> str:
        # The check is slow, so it has its own connection, which we can interrupt at shutdown.
        with closing(sqlite3.connect(file)) as connection:
            connection.set_progress_handler(stop.is_set, 1000)
            return str(connection.execute("PRAGMA quick_check(1)").fetchone()[0])

    try:
        if await asyncio.to_thread(check) != "ok":
            database.condition.report_damage(f"it fails SQLite's check. {RESTORE}")
    except sqlite3.Error as error:
        database.condition.report(error)
    finally:
        stop.set()


async def unfinished_games(database: Database) -> dict[str, int]:
    """How many games of each kind are under way, counting those of every process."""
    query = select(games.c.kind, func.count().label("games")).where(~games.c.finished)
    return {row.kind: row.games for row in await database.read(query.group_by(games.c.kind))}


async def owed_posts(database: Database) -> int:
    rows = await database.read(select(func.count()).select_from(posts).where(outbox.IS_OWED))
    return int(rows[0][0])


async def _write_and_erase(connection: AsyncConnection) -> None:
    row = {"owner": NOBODY, "kind": _TRIAL, "name": "", "body": os.urandom(ROOM)}
    await connection.execute(shelf.insert(), row)
    await connection.execute(shelf.delete().where(shelf.c.owner == NOBODY, shelf.c.kind == _TRIAL))
