"""Documents that belong to a person or a server, not to a game."""

import math
import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from sqlalchemy import bindparam, delete, select, text
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.codec import Upgrades, current, decode, stamped, version_after
from engine.store.database.bulk import among, write_rows
from engine.store.database.connections import Database
from engine.store.database.tables import shelf
from engine.store.database.writer import Writer
from engine.store.records import Key, Put

T = TypeVar("T")

CACHED = 20_000  # documents
LARGEST_CACHED = 1024  # bytes
TRUSTED = 5.0  # seconds, when another process may have changed a cached document

_OF_KIND = (shelf.c.owner == bindparam("of"), shelf.c.kind == bindparam("is"))
_NAMED = (*_OF_KIND, shelf.c.name == bindparam("named"))
_GET = select(shelf.c.body).where(*_NAMED)
_OF_OWNERS = select(shelf.c.owner, shelf.c.body).where(
    among(shelf.c.owner, "keys"),
    shelf.c.kind == bindparam("of_kind"),
    shelf.c.name == bindparam("named"),
)
_ALL = select(shelf.c.name, shelf.c.body).where(*_OF_KIND)
_REMOVE = delete(shelf).where(
    *(shelf.c[key] == bindparam(key) for key in ("owner", "kind", "name"))
)
_SET = text(  # in both databases' SQL
    "INSERT INTO shelf (owner, kind, name, body) VALUES (:owner, :kind, :name, :body) "
    "ON CONFLICT (owner, kind, name) DO UPDATE SET body = excluded.body"
)


@dataclass(frozen=True)
class Kind(Generic[T]):
    """A kind of document. Any change but a new field with a default needs one of `upgrades`."""

    name: str
    type: type[T]
    upgrades: Upgrades = field(default_factory=dict, compare=False)

    @property
    def version(self) -> int:
        return version_after(self.upgrades)

    def read(self, body: bytes) -> T:
        value: T = decode(current(body, self.upgrades, self.version), self.type)
        return value

    def put(self, owner: int, value: T | None, name: str = "") -> Put:
        return (owner, self.name, name), None if value is None else stamped(value, self.version)


class Shelf:
    """`owner` is a user id or a server id, and a document goes when its owner's data does."""

    def __init__(self, database: Database, writer: Writer, *, shared: bool) -> None:
        self._database = database
        self._writer = writer
        self._trusted = TRUSTED if shared else math.inf
        self._cache: OrderedDict[Key, tuple[float, bytes | None]] = OrderedDict()
        self._writes = 0

    async def get(self, kind: Kind[T], owner: int, name: str = "") -> T | None:
        key = owner, kind.name, name
        read_at, body = self._cache.get(key, (None, None))
        if read_at is None or time.monotonic() - read_at > self._trusted:
            writes = self._writes
            row = await self._database.read_one(_OF_OWNERS, owner, of_kind=kind.name, named=name)
            body = row.body if row else None
            if writes == self._writes:  # or what was read may be old already
                self._remember(key, body)
        return _read(body, kind)

    async def all(self, kind: Kind[T], owner: int) -> dict[str, T]:
        rows = await self._database.read(_ALL, **_where(kind, owner))
        return {name: kind.read(body) for name, body in sorted(map(tuple, rows))}

    async def put(self, kind: Kind[T], owner: int, value: T | None, name: str = "") -> None:
        """Store a document, or with None remove it."""
        await self._writer.submit(put_all, put := kind.put(owner, value, name), owner)
        self.note(put)

    async def change(
        self, kind: Kind[T], owner: int, edit: Callable[[T | None], T | None], name: str = ""
    ) -> T | None:
        """Read, edit and write as one step. `edit` is pure, and may raise a Refusal."""
        where = _where(kind, owner, name)

        async def job(connection: AsyncConnection) -> Put:
            old: bytes | None = await connection.scalar(_GET, where)
            put = kind.put(owner, edit(_read(old, kind)), name)
            if put[1] != old:
                await put_all(connection, [put])
            return put

        self.note(put := await self._writer.run(job, owner))
        return _read(put[1], kind)

    def note(self, put: Put) -> None:
        """It has been committed."""
        self._writes += 1
        self._remember(*put)

    def forget_cached(self) -> None:
        self._writes += 1
        self._cache.clear()

    def _remember(self, key: Key, body: bytes | None) -> None:
        self._cache.pop(key, None)
        if body is None or len(body) <= LARGEST_CACHED:
            self._cache[key] = time.monotonic(), body
        if len(self._cache) > CACHED:
            self._cache.popitem(last=False)


async def put_all(connection: AsyncConnection, puts: list[Put]) -> list[None]:
    rows = [
        {"owner": owner, "kind": kind, "name": name, "body": body}
        for (owner, kind, name), body in sorted(dict(puts).items())  # or two processes may deadlock
    ]
    await write_rows(connection, _REMOVE, [row for row in rows if row["body"] is None])
    await write_rows(connection, _SET, [row for row in rows if row["body"] is not None])
    return [None] * len(puts)


def _where(kind: Kind[T], owner: int, name: str = "") -> dict[str, Any]:
    return {"of": owner, "is": kind.name, "named": name}


def _read(body: bytes | None, kind: Kind[T]) -> T | None:
    return None if body is None else kind.read(body)
