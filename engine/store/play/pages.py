"""Reading a game's log without holding up other games, however long it is."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from sqlalchemy import Row, bindparam, select

from engine.store.database.connections import Database
from engine.store.database.tables import log

T = TypeVar("T")

PAGE = 1000  # moves
MANY_EVENTS = 500  # more take too long for the event loop
_MANY_BYTES = 100_000  # likewise

_PAGE = (
    select(*log.c["number", "at", "actor", "move", "events", "draws"])
    .where(log.c.game_id == bindparam("id"))
    .where(log.c.number.between(bindparam("first"), bindparam("last")))
    .order_by(log.c.number)
)


async def read_log(
    database: Database, game_id: int, moves: range, read: Callable[[Row[Any]], Sequence[T]]
) -> list[T]:
    """All that `read` finds in the rows of those moves. It may be called in a thread."""

    def read_all(rows: Sequence[Row[Any]]) -> list[T]:
        return [thing for row in rows for thing in read(row)]

    found: list[T] = []
    for first in moves[::PAGE]:
        last = min(first + PAGE, moves.stop) - 1
        rows = await database.read(_PAGE, id=game_id, first=first, last=last)
        is_long = sum(len(row.events) for row in rows) > _MANY_BYTES
        found += await in_thread_if(is_long, read_all, rows)
    return found


def drained(things: list[T]) -> Iterator[T]:
    """It empties the list as it goes: freed all at once, a long history holds up other games."""
    things.reverse()
    while things:
        yield things.pop()


async def in_thread_if(is_slow: bool, work: Callable[..., T], *args: object) -> T:
    return await asyncio.to_thread(work, *args) if is_slow else work(*args)
