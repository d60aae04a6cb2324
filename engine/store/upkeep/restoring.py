"""What a restore changes in its copy of a backup: dice to come, and people erased since."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from msgspec import DecodeError
from sqlalchemy import insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.chance import Seed
from engine.codec import decode, encode
from engine.store.database.tables import games, shelf

# Each erasure is a row of the shelf named "<digest>-<time>", and a line in this file of the backup
# folder, which outlives the database. See ../erasures.py.
ERASURES_FILE = "erasures.txt"
ERASURE = {"owner": -3, "kind": "erasure"}  # No person or server has this id.
DONE, TO_REPEAT = b"true", b"false"
ERASURES = select(shelf.c.name).filter_by(**ERASURE)


def erasures_in(folder: Path) -> set[str]:
    file = folder / ERASURES_FILE
    text = file.read_text("ascii", "ignore") if file.exists() else ""
    return set(re.findall(r"[0-9a-f]{32}-\d{13}", text))


async def mark_erasures(connection: AsyncConnection, known: Iterable[str]) -> None:
    """Those that the backup lacks came after it. The bot repeats them as it starts."""
    for name in set(known).difference(await connection.scalars(ERASURES)):
        await connection.execute(insert(shelf).values(**ERASURE, name=name, body=TO_REPEAT))


async def renew_dice(connection: AsyncConnection) -> None:
    running = select(games.c.id, games.c.seed).where(~games.c.finished)
    for game_id, seed in (await connection.execute(running)).all():
        with suppress(DecodeError):  # One unreadable game must not stop the others' restore.
            renewed = encode(decode(seed, Seed).restored())
            await connection.execute(update(games).filter_by(id=game_id).values(seed=renewed))
