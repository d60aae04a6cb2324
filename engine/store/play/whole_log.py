"""A game's whole log, still encoded, so that a worker process can bear the cost of decoding it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace
from sqlalchemy import select

from engine.game import Rules
from engine.store.database.connections import Database
from engine.store.database.tables import log
from engine.store.records import LoggedEvent

ROWS_AT_ONCE = 1000  # Other games get their turn between two queries.


class LoggedMove(NamedTuple):
    number: int
    at: float
    actor: int
    move: str  # In a move of several rows, only the last has its name.
    events: bytes
    draws: bytes


async def whole_log(database: Database, game_id: int, moves: int) -> list[LoggedMove]:
    """The game's first `moves` moves, oldest first, secrets included."""
    query = select(*log.c[LoggedMove._fields]).where(log.c.game_id == game_id)
    found: list[LoggedMove] = []
    for first in range(1, moves + 1, ROWS_AT_ONCE):
        wanted = log.c.number.between(first, min(first + ROWS_AT_ONCE - 1, moves))
        rows = await database.read(query.where(wanted).order_by(log.c.number))
        found += map(LoggedMove._make, rows)
    return found


def history_in(
    moves: Sequence[LoggedMove], rules: Rules[Any, Any], state: Any, viewer: int | None
) -> list[LoggedEvent]:
    """The events as `viewer` may read them. With no viewer it gives all, secrets included."""
    found = [
        LoggedEvent(move.number, move.at, move.actor, event)
        for move in moves
        for event in rules.read_events(move.events)
        if viewer is None or rules.may_read(state, viewer, event)
    ]
    if viewer is None or rules.as_read_by is None:
        return found
    read = rules.as_read_by(state, viewer, [entry.event for entry in found])
    pairs = zip(found, read, strict=True)
    return [replace(entry, event=event) for entry, event in pairs if event is not None]
