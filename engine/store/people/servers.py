"""Which servers have removed the bot, and erasing what they left."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, Delete, bindparam, delete, insert, select
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.store.database.connections import holds
from engine.store.database.tables import games, seats, servers, shelf
from engine.store.people.personal import leave_no_trace
from engine.store.play.snapshots import LISTINGS, listing_from
from engine.store.records import Listing
from engine.store.shelf import goes_with
from engine.store.store import Store
from engine.words import NOBODY

_SERVERS_LOCK = -2  # No game or owner has a negative id.
_SHORTEST_DIGEST = 16  # A shorter name could turn up in a game's state by chance.


async def removals(store: Store) -> dict[int, float | None]:
    """This process's servers, each with when it removed the bot, if it has."""
    rows = await store.database.read(select(servers))
    return {row.id: row.removed_at for row in rows if store.delivers_for(row.id)}


async def note(store: Store, ids: Collection[int], removed_at: float | None) -> None:
    """Record when these servers removed the bot, or with None, that the bot is in them."""

    async def job(connection: AsyncConnection) -> None:
        rows = [{"id": server, "removed_at": removed_at} for server in ids]
        await connection.execute(delete(servers).where(servers.c.id == bindparam("id")), rows)
        await connection.execute(insert(servers), rows)

    if ids:
        await store.writer.run(job, _SERVERS_LOCK)


async def games_in(store: Store, server: int, kind: str) -> list[Listing]:
    query = LISTINGS.where(games.c.guild_id == server, games.c.kind == kind)
    return [listing_from(row) for row in await store.database.read(query)]


async def erase(store: Store, server: int, spared: Collection[str] = ()) -> int:
    """Remove its games and documents, and give the number of games. If cut short, run it again.

    A game of a `spared` kind stays, unless everyone in it has erased their data.
    """
    has_people = select(seats).where(seats.c.game_id == games.c.id).exists()
    going = (games.c.guild_id == server) & ~(games.c.kind.in_(spared) & has_people)
    shared = await _named_only_by(store, going)
    ids = [row.id for row in await store.database.read(select(games.c.id).where(going))]
    for game_id in ids:
        await _delete(store, delete(games).where(games.c.id == game_id), game_id)
    for kind, name in shared:
        await _delete(store, delete(shelf).filter_by(owner=NOBODY, kind=kind, name=name), NOBODY)
    await _delete(store, delete(shelf).filter_by(owner=server), server)
    await _delete(store, delete(shelf).where(goes_with(server)), server)
    await _delete(store, delete(servers).filter_by(id=server), _SERVERS_LOCK)
    await leave_no_trace(store)
    return len(ids)


async def _named_only_by(store: Store, going: ColumnElement[bool]) -> list[tuple[str, str]]:
    """The bot's own documents, such as packs, that only these games refer to."""
    read, dialect = store.database.read, store.database.reading.dialect
    ours = await read(select(shelf.c.kind, shelf.c.name).where(shelf.c.owner == NOBODY))
    found = []
    for kind, name in ((row.kind, row.name) for row in ours):
        naming = select(games.c.id).where(holds(dialect, games.c.state, name.encode())).limit(1)
        if (
            len(name) >= _SHORTEST_DIGEST
            and await read(naming.where(going))
            and not await read(naming.where(~going))
        ):
            found.append((kind, name))
    return found


async def _delete(store: Store, statement: Delete, lock: int) -> None:
    await store.writer.run(lambda connection: connection.execute(statement), lock)
