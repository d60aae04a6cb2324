"""A game's whole log, still encoded, so that a worker process can bear the cost of decoding it."""

from typing import NamedTuple

from sqlalchemy import select

from engine.store.database.connections import Database
from engine.store.database.tables import log

_AT_ONCE = 1000  # rows; other games get their turn between two queries


class LoggedMove(NamedTuple):
    at: float
    actor: int
    move: str | None
    events: bytes
    draws: bytes


async def whole_log(database: Database, game_id: int, moves: int) -> list[LoggedMove]:
    """The game's first `moves` moves, oldest first, secrets included."""
    query = select(*log.c[LoggedMove._fields]).where(log.c.game_id == game_id)
    found: list[LoggedMove] = []
    for first in range(1, moves + 1, _AT_ONCE):
        wanted = log.c.number.between(first, min(first + _AT_ONCE - 1, moves))
        rows = await database.read(query.where(wanted).order_by(log.c.number))
        found += map(LoggedMove._make, rows)
    return found
