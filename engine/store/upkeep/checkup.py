"""Whether a database can do its job, for `/healthz`."""

import asyncio
import os
import shutil
import sqlite3
import threading
from contextlib import closing, suppress

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.store.database.condition import RESTORE, Unsaved
from engine.store.database.tables import games, shelf
from engine.store.store import Store
from engine.words import NOBODY

ROOM = 256 * 1024  # bytes; a disk with less will soon refuse a batch of moves
_TRIAL = "trial-write"


async def trouble(store: Store, patience: float) -> str | None:
    """What is wrong, in words that quote no row."""
    database, condition = store.database, store.database.condition
    with suppress(Unsaved, TimeoutError):
        async with asyncio.timeout(patience):
            await database.read(select(games.c.id).limit(1))
            # Else a bot that nobody is using would look ill, or well, whatever became of its disk.
            if condition.write_failure:
                with suppress(Unsaved):
                    await store.writer.run(_write_and_erase, NOBODY)
                    condition.write_failure = None
        if not condition.damage:
            if database.file and shutil.disk_usage(database.file.parent).free < ROOM:
                return "the database's disk is full. Free some space on it."
            failure = condition.write_failure
            return failure and f"the database can't be written: {failure}"
    if condition.damage:
        return f"the database is damaged: {condition.damage}"
    return "the database is out of reach"


async def look_for_damage(store: Store) -> None:
    """Read all of a SQLite file, or a damaged page would go unseen until a game needed it."""
    if not (file := store.database.file):
        return
    stop = threading.Event()

    def check() -> str:
        # Not one of the bot's connections: this takes long, and must not keep a stop waiting.
        with closing(sqlite3.connect(file)) as connection:
            connection.set_progress_handler(stop.is_set, 1000)
            return str(connection.execute("PRAGMA quick_check(1)").fetchone()[0])

    try:
        if await asyncio.to_thread(check) != "ok":
            store.database.condition.report_damage(f"it fails SQLite's check. {RESTORE}")
    except sqlite3.Error as error:
        store.database.condition.report(error)
    finally:
        stop.set()


async def _write_and_erase(connection: AsyncConnection) -> None:
    row = {"owner": NOBODY, "kind": _TRIAL, "name": "", "body": os.urandom(ROOM)}
    await connection.execute(shelf.insert(), row)
    await connection.execute(shelf.delete().where(shelf.c.owner == NOBODY, shelf.c.kind == _TRIAL))
