"""Where a server's own decks and tables are kept. In a DM they are the person's own.

The names are in an index of their own. Suggestions then read just that, and the keys, which can't
be erased, are only numbers. Everything here finds a private deck or table for its author alone.
"""

from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from cogs.kit import Tap, Typing
from engine.cards.own_decks import OwnDeck, deck_of
from engine.cards.reading import Maker
from engine.cards.tables import Table, table_of
from engine.files import excerpt
from engine.files import key as slug
from engine.language import Phrase
from engine.refusal import Refusal
from engine.store import Kind, Store
from engine.words import Words, named, same

T = TypeVar("T", OwnDeck, Table)
Index = dict[int, Words]  # The author of a name may change that deck or table.

MOST = 100  # decks, and tables, in a server
MOST_EACH = 10  # for someone who doesn't manage it

OWN_DECK = Kind("own-deck", OwnDeck, limited=True)
TABLE = Kind("random-table", Table, limited=True)
DECK_INDEX, TABLE_INDEX = Kind("own-decks", Index), Kind("random-tables", Index)
PRIVATE = Kind("private-decks-and-tables", list[int])  # their keys


def owner(asker: Tap | Typing) -> int:
    return asker.place.guild_id or asker.user_id


def may_change(tap: Tap, name: Words) -> bool:
    return tap.admin or name.by == tap.user_id


@dataclass(frozen=True)
class Library(Generic[T]):
    """The written decks, or the tables, of each server."""

    kind: Kind[T]
    index: Kind[Index]
    make: Maker[T]
    unknown: Phrase  # with a place for the {name}

    async def names(self, asker: Tap | Typing) -> Index:
        """Those that the asker may see. Of two with one name, their own comes first."""
        index = await asker.store.shelf.get(self.index, owner(asker)) or {}
        private, user = await private_keys(asker.store, owner(asker)), asker.user_id
        # An erased author's are blank by now. They are listed so that a manager can delete them.
        seen = [(k, n) for k, n in index.items() if k not in private or n.by == user or n.by < 0]
        return dict(sorted(seen, key=lambda item: (item[1].casefold(), item[1].by != user)))

    async def find(self, tap: Tap, name: str) -> int | None:
        found = named(name, (await self.names(tap)).items(), lambda item: item[1])
        return found[0] if found else None

    async def key_of(self, tap: Tap, name: str) -> int:
        if key := await self.find(tap, name):
            return key
        raise Refusal(self.unknown.message, name=excerpt(name))

    async def get(self, tap: Tap, key: int) -> T | None:
        return await self._body(tap, key) if key in await self.names(tap) else None

    async def _body(self, tap: Tap, key: int) -> T | None:
        """It doesn't check that this person may see it."""
        return await tap.store.shelf.get(self.kind, owner(tap), str(key))

    async def load(self, tap: Tap, key: int, *, to_change: bool = False) -> tuple[Words, T]:
        name = (await self.names(tap)).get(key)
        if name is None or (body := await self._body(tap, key)) is None:
            raise Refusal("That has been deleted, or is private to its author.")
        if to_change and not may_change(tap, name):
            raise Refusal(
                "Only the person who wrote {name}, or someone who manages the server, can "
                "change it.",
                name=name,
            )
        return name, body

    async def save(self, tap: Tap, key: int, name: str, body: T, *, private: bool = False) -> int:
        """Save it under `key`, or as a new one if that is 0, which may be private."""
        is_new, key = not key, key or tap.store.new_id()
        hidden = await private_keys(tap.store, owner(tap))

        def enter(index: Index | None) -> Index:
            index = index or {}
            # To say that a private one has the name would give that name away.
            seen = {at: n for at, n in index.items() if at not in hidden or n.by == tap.user_id}
            _check_name_is_free(name, key, seen)
            if is_new:
                _check_room(tap, index)
            return index | {key: Words(name, index[key].by if key in index else tap.user_id)}

        # The index is written last, so that it never names what isn't there.
        enter(await tap.store.shelf.get(self.index, owner(tap)))
        if is_new and private:
            await tap.store.shelf.change(PRIVATE, owner(tap), lambda keys: [*(keys or ()), key])
        await tap.store.shelf.put(self.kind, owner(tap), body, str(key))
        try:
            await tap.store.shelf.change(self.index, owner(tap), enter)
        except Refusal:
            if is_new:
                await self.delete(tap.store, owner(tap), key)
            raise
        return key

    async def share(self, tap: Tap, key: int) -> None:
        name, _ = await self.load(tap, key, to_change=True)
        _check_name_is_free(name, key, await self.names(tap))
        await _unmark(tap.store, owner(tap), key)

    async def delete(self, store: Store, home: int, key: int) -> None:
        def without(index: Index | None) -> Index | None:
            return {at: name for at, name in (index or {}).items() if at != key} or None

        await store.shelf.change(self.index, home, without)
        await store.shelf.put(self.kind, home, None, str(key))
        await _unmark(store, home, key)


async def private_keys(store: Store, home: int) -> list[int]:
    return await store.shelf.get(PRIVATE, home) or []


async def _unmark(store: Store, home: int, key: int) -> None:
    await store.shelf.change(PRIVATE, home, lambda old: [k for k in old or () if k != key] or None)


def _check_name_is_free(name: str, key: int, seen: Index) -> None:
    if any(same(name, other) for at, other in seen.items() if at != key):
        raise Refusal("The name {name} is taken. Choose another.", name=name)


def _check_room(tap: Tap, index: Index) -> None:
    if len(index) >= MOST:
        raise Refusal("There can be at most {limit} of these here. Delete one first.", limit=MOST)
    theirs = sum(name.by == tap.user_id for name in index.values())
    if tap.place.guild_id and not tap.admin and theirs >= MOST_EACH:
        raise Refusal(
            "Writing more than {limit} of these takes the Manage Server permission. "
            "Delete one of yours, or ask an admin.",
            limit=MOST_EACH,
        )


DECKS = Library(
    OWN_DECK,
    DECK_INDEX,
    deck_of,
    Phrase("There is no deck called {name} here. /deck write makes one."),
)
TABLES = Library(
    TABLE,
    TABLE_INDEX,
    table_of,
    Phrase("There is no table called {name} here. /table list names those that there are."),
)


async def written_by(store: Store, home: int, user: int) -> list[tuple[Library[Any], int, Words]]:
    both: tuple[Library[Any], ...] = DECKS, TABLES
    return [
        (kept, key, name)
        for kept in both
        for key, name in (await store.shelf.get(kept.index, home) or {}).items()
        if name.by == user
    ]


async def files_of(store: Store, home: int, user: int) -> list[tuple[str, bytes]]:
    """A person's decks and tables in a server, or in their DMs, as named files that load back."""
    return [
        (f"{kept.index.name}/{key}/{slug(name) or key}.csv", body.as_csv())
        for kept, key, name in await written_by(store, home, user)
        if (body := await store.shelf.get(kept.kind, home, str(key)))
    ]


async def _shared(store: Store, guild_id: int, user: int) -> list[tuple[Library[Any], int]]:
    private = await private_keys(store, guild_id)
    written = await written_by(store, guild_id, user)
    return [(kept, key) for kept, key, _ in written if key not in private]


async def shared_by(store: Store, guild_id: int, user: int) -> int:
    """How many decks and tables this person has shared with the server."""
    return len(await _shared(store, guild_id, user))


async def strike(store: Store, guild_id: int, user: int) -> int:
    """Delete those, for a moderator, and give their number."""
    shared = await _shared(store, guild_id, user)
    for kept, key in shared:
        await kept.delete(store, guild_id, key)
    return len(shared)
