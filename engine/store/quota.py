"""How much a person or a server may store. Only new things are refused, and never a move."""

from typing import Any, NamedTuple

from sqlalchemy import BigInteger, ColumnElement, Select, bindparam, func, select

from engine.refusal import Refusal
from engine.store.database.connections import Database
from engine.store.database.tables import games, log, seats, servers, shelf
from engine.words import NOBODY

MEGABYTE = 1_000_000
PERSON, SERVER = 100 * MEGABYTE, 2000 * MEGABYTE

# The owner of a document of this kind pays for the bot's own document of the same name.
SHARE = "share"


def _sum(size: ColumnElement[Any]) -> Select[Any]:
    return select(func.coalesce(func.sum(size), 0))


_OWNER = bindparam("owner", type_=BigInteger)
_shares = shelf.alias("shares")
_SHARED = select(_shares.c.name).where(_shares.c.owner == _OWNER, _shares.c.kind == SHARE)
_DOCUMENTS = _sum(func.length(shelf.c.body)).where(
    (shelf.c.owner == _OWNER) | ((shelf.c.owner == NOBODY) & shelf.c.name.in_(_SHARED))
)
_GAMES = _sum(games.c.size)
_STARTED = (
    _GAMES.select_from(seats.join(games).join(log))
    .where(seats.c.user_id == _OWNER)
    .where(log.c.number == 1, log.c.actor == _OWNER)
)
_BY_PERSON = select(_DOCUMENTS.scalar_subquery() + _STARTED.scalar_subquery())
_BY_SERVER = select(
    _DOCUMENTS.scalar_subquery() + _GAMES.where(games.c.guild_id == _OWNER).scalar_subquery()
)


class Room(NamedTuple):
    """The bytes that a person or a server has left."""

    left: int
    is_server: bool

    def take(self, size: int) -> None:
        """Refuse what doesn't fit. Whatever frees space fits, even past the quota."""
        if size <= max(self.left, 0):
            return
        if self.is_server:
            raise Refusal(
                "I store at most {n} MB for one server, and there is no room for that. Games "
                "under way go on. Deleting tables, decks or saved rolls makes room.",
                n=SERVER // MEGABYTE,
            )
        raise Refusal(
            "I store at most {n} MB for one person, and there is no room for that. Your games "
            "under way go on, and you can join any that someone else starts. Deleting things that "
            "you saved makes room. Games that you started count even once they have ended, until "
            "you delete all your data with /mydata.",
            n=PERSON // MEGABYTE,
        )


async def room_of(database: Database, owner: int) -> Room:
    """For the owner of a document, who may be a person or a server."""
    is_server = bool(await database.read(select(servers.c.id).filter_by(id=owner)))
    return await _room(database, owner, is_server=is_server)


async def refuse_if_full(database: Database, person: int, server: int, adding: int = 1) -> None:
    """For a new game, which both its starter and its server pay for. An id of 0 has no quota."""
    for owner, is_server in ((person, False), (server, True)):
        if owner:
            (await _room(database, owner, is_server=is_server)).take(adding)


async def _room(database: Database, owner: int, *, is_server: bool) -> Room:
    quota, used = (SERVER, _BY_SERVER) if is_server else (PERSON, _BY_PERSON)
    return Room(quota - int((await database.read(used, owner=owner))[0][0]), is_server)
