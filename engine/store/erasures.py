"""The record of who erased their data, so that a restored backup doesn't bring them back.

It holds a digest in place of each id. The digest includes the application's id, so bots that share
a backup folder never erase each other's people.
"""

import asyncio
import hashlib
import logging
import os
import re
import time
from functools import partial
from pathlib import Path

from sqlalchemy import insert, select, update

from engine.store.database.tables import seats, shelf
from engine.store.store import Store
from engine.store.upkeep.ownership import applications
from engine.store.upkeep.restoring import (
    DONE,
    ERASURE,
    ERASURES,
    ERASURES_FILE,
    TO_REPEAT,
    erasures_in,
)
from engine.words import NOBODY

log = logging.getLogger(__name__)

_LAST_TIME = 9_999_999_999  # The latest second that a record's name has room for.


async def record(store: Store, user: int) -> None:
    """Call it once they are erased: a backup that holds the record must hold none of their data."""
    name = await _name(store, user, time.time())
    row = insert(shelf).values(**ERASURE, name=name, body=DONE)
    await store.writer.run(lambda connection: connection.execute(row), user)
    await copy_to_file(store)


async def erased_since(store: Store, user: int, since: float) -> bool:
    """Whether any process has erased them since that time."""
    first, last = await _name(store, user, since), await _name(store, user, _LAST_TIME)
    return bool(await store.database.read(ERASURES.where(shelf.c.name.between(first, last))))


async def copy_to_file(store: Store) -> None:
    """Add what the file lacks, such as the erasures that another machine's process made."""
    names = {row.name for row in await store.database.read(ERASURES)}
    try:
        await asyncio.to_thread(_append, store.backup_folder, names)
    except OSError as error:
        log.error("%s can't be written in %s: %s", ERASURES_FILE, store.backup_folder, error)


async def to_repeat(store: Store) -> set[int]:
    """The people whom a restore has brought back. Call `all_repeated` once they are erased."""
    read = store.database.read
    rows = await read(ERASURES.filter_by(body=TO_REPEAT))
    digests = {row.name.partition("-")[0] for row in rows}
    if not digests:
        return set()
    people = {row.user_id for row in await read(select(seats.c.user_id).distinct())}
    for (owner,) in await read(select(shelf.c.owner).distinct()):
        people.add(owner)
        for row in await read(select(shelf.c.body).filter_by(owner=owner)):
            people.update(map(int, re.findall(rb"\b\d{15,19}\b", row.body)))
    owners = await applications(store.shelf)
    return {user for user in people if any(_digest(one, user) in digests for one in owners)}


async def all_repeated(store: Store) -> None:
    done = update(shelf).filter_by(**ERASURE, body=TO_REPEAT).values(body=DONE)
    await store.writer.run(lambda connection: connection.execute(done), NOBODY)


async def _name(store: Store, user: int, at: float) -> str:
    application = (0, *await applications(store.shelf))[-1]
    return f"{_digest(application, user)}-{int(at * 1000):013}"


def _digest(application: int, user: int) -> str:
    return hashlib.sha256(f"erased/{application}/{user}".encode()).hexdigest()[:32]


def _append(folder: Path, names: set[str]) -> None:
    if missing := names - erasures_in(folder):
        folder.mkdir(0o700, parents=True, exist_ok=True)
        with open(folder / ERASURES_FILE, "a", opener=partial(os.open, mode=0o600)) as file:
            file.write("".join(f"{name}\n" for name in sorted(missing)))
            file.flush()
            os.fsync(file.fileno())
