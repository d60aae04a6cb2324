"""Documents that belong to a person or a server, and not to a game."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from cachetools import TTLCache
from sqlalchemy import ColumnElement, bindparam, delete, select, text
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.codec import Upgrades, decode, up_to_date, version_after, with_version
from engine.store import quota
from engine.store.database.connections import Database
from engine.store.database.tables import shelf
from engine.store.database.writer import Writer, write_rows
from engine.store.records import Key, Put
from engine.words import NOBODY

T = TypeVar("T")

MOST_CACHED = 20_000  # documents
LARGEST_CACHED = 1024  # bytes
CACHED_WHEN_SHARED = 5.0  # seconds, since another process may change a document

_OF_OWNERS = select(shelf.c.owner, shelf.c.body).where(
    shelf.c.owner.in_(bindparam("keys")),
    shelf.c.kind == bindparam("kind"),
    shelf.c.name == bindparam("name"),
)
_REMOVE = delete(shelf).where(
    *(shelf.c[key] == bindparam(key) for key in ("owner", "kind", "name"))
)
_SET = text(  # SQLite and PostgreSQL spell this alike.
    "INSERT INTO shelf (owner, kind, name, body) VALUES (:owner, :kind, :name, :body) "
    "ON CONFLICT (owner, kind, name) DO UPDATE SET body = excluded.body"
)


@dataclass(frozen=True)
class Kind(Generic[T]):
    """A kind of document. Any change but a new field with a default needs one of `upgrades`."""

    name: str
    type: type[T]
    upgrades: Upgrades = field(default_factory=dict, compare=False)
    limited: bool = False  # It can't grow once its owner's quota is full. Settings always can.

    @property
    def version(self) -> int:
        return version_after(self.upgrades)

    def read(self, body: bytes) -> T:
        value: T = decode(up_to_date(body, self.upgrades, self.version), self.type)
        return value

    def put(self, owner: int, value: T | None, name: str = "") -> Put:
        return (owner, self.name, name), None if value is None else with_version(
            value, self.version
        )


SHARE = Kind(quota.SHARE, bool)


class Shelf:
    """`owner` is a user id or a server id. A document is erased with its owner's other data.

    Small documents are cached, because every interaction reads settings such as the language.
    """

    def __init__(self, database: Database, writer: Writer, *, shared: bool) -> None:
        self._database = database
        self._writer = writer
        self._cache: TTLCache[Key, bytes | None] = TTLCache(
            MOST_CACHED, CACHED_WHEN_SHARED if shared else math.inf
        )
        self._writes = 0

    async def get(self, kind: Kind[T], owner: int, name: str = "") -> T | None:
        key = owner, kind.name, name
        try:
            body = self._cache[key]
        except KeyError:
            writes = self._writes
            row = await self._database.read_one(_OF_OWNERS, owner, kind=kind.name, name=name)
            body = row.body if row else None
            if writes == self._writes:  # A write during the read may have outdated the row.
                self._remember(key, body)
        return _read(body, kind)

    async def all(self, kind: Kind[T], owner: int) -> dict[str, T]:
        query = select(shelf.c.name, shelf.c.body).filter_by(owner=owner, kind=kind.name)
        rows = await self._database.read(query)
        return {name: kind.read(body) for name, body in sorted(map(tuple, rows))}

    async def put(self, kind: Kind[T], owner: int, value: T | None, name: str = "") -> None:
        """Store a document, or with None remove it."""
        put = kind.put(owner, value, name)
        if kind.limited and put[1] is not None:
            old = await self._database.read_one(_OF_OWNERS, owner, kind=kind.name, name=name)
            room = await quota.room_of(self._database, owner)
            room.take(len(put[1]) - len(old.body if old else b""))
        await self._writer.submit(put_all, put, owner)
        self.note_saved(put)

    async def share(self, kind: Kind[T], value: T, digest: str, paid_by: int) -> None:
        """Store a document as the bot's own, and count it towards somebody's quota."""
        await self.put(kind, NOBODY, value, digest)
        await self.put(SHARE, paid_by, True, digest)

    async def change(
        self, kind: Kind[T], owner: int, edit: Callable[[T | None], T | None], name: str = ""
    ) -> T | None:
        """Read, edit and write as one step. `edit` is pure, and may raise a Refusal."""
        query = select(shelf.c.body).filter_by(owner=owner, kind=kind.name, name=name)
        room = await quota.room_of(self._database, owner) if kind.limited else None

        async def job(connection: AsyncConnection) -> Put:
            old: bytes | None = await connection.scalar(query)
            put = kind.put(owner, edit(_read(old, kind)), name)
            if room is not None:
                room.take(len(put[1] or b"") - len(old or b""))
            if put[1] != old:
                await put_all(connection, [put])
            return put

        put = await self._writer.run(job, owner)
        self.note_saved(put)
        return _read(put[1], kind)

    def note_saved(self, put: Put) -> None:
        """Bring the cache up to date with a write that has been committed."""
        self._writes += 1
        self._remember(*put)

    def forget_cached(self) -> None:
        self._writes += 1
        self._cache.clear()

    def _remember(self, key: Key, body: bytes | None) -> None:
        if body is None or len(body) <= LARGEST_CACHED:
            self._cache[key] = body
        else:
            self._cache.pop(key, None)


def document_name(server: int, game_id: int = 0) -> str:
    """The name for a person's document that must also be erased with this server's data."""
    return f"server/{server}/{game_id}" if game_id else f"server/{server}"


def goes_with(server: int) -> ColumnElement[bool]:
    """Whether a document has a name that `document_name` gives for this server."""
    name = document_name(server)
    return (shelf.c.name == name) | shelf.c.name.startswith(f"{name}/")


async def put_all(connection: AsyncConnection, puts: list[Put]) -> list[None]:
    # Two processes that write the same rows in different orders could deadlock, so sort them.
    rows = [
        {"owner": owner, "kind": kind, "name": name, "body": body}
        for (owner, kind, name), body in sorted(dict(puts).items())
    ]
    await write_rows(connection, _REMOVE, [row for row in rows if row["body"] is None])
    await write_rows(connection, _SET, [row for row in rows if row["body"] is not None])
    return [None] * len(puts)


def _read(body: bytes | None, kind: Kind[T]) -> T | None:
    return None if body is None else kind.read(body)
