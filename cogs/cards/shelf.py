"""Where a server's own decks and tables are kept. In a DM they are the person's own.

The names are in an index of their own. Suggestions then read just that, and the keys, which can't
be erased, are only numbers.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from cogs.kit import Tap, Typing
from engine.cards.entries import Entries
from engine.cards.own_decks import OwnDeck, deck_of
from engine.cards.tables import Table, table_of
from engine.files import excerpt
from engine.language import Phrase
from engine.refusal import Refusal
from engine.store import Kind
from engine.words import Words, named, same

T = TypeVar("T", OwnDeck, Table)
Index = dict[int, Words]  # a name's author is the one who may change what it names

MOST = 100  # decks, and tables, in a server
MOST_EACH = 10  # for someone who doesn't manage it

OWN_DECK, TABLE = Kind("own-deck", OwnDeck), Kind("random-table", Table)
DECK_INDEX, TABLE_INDEX = Kind("own-decks", Index), Kind("random-tables", Index)


def owner(asker: Tap | Typing) -> int:
    return asker.place.guild_id or asker.user_id


def may_change(tap: Tap, name: Words) -> bool:
    return tap.admin or name.by == tap.user_id


@dataclass(frozen=True)
class Library(Generic[T]):
    """The written decks, or the tables, of each server."""

    kind: Kind[T]
    index: Kind[Index]
    make: Callable[[Entries, int, T | None], T]
    unknown: Phrase  # with a place for the {name}

    async def names(self, asker: Tap | Typing) -> Index:
        index = await asker.store.shelf.get(self.index, owner(asker)) or {}
        return dict(sorted(index.items(), key=lambda item: item[1].casefold()))

    async def find(self, tap: Tap, name: str) -> int | None:
        found = named(name, (await self.names(tap)).items(), lambda item: item[1])
        return found[0] if found else None

    async def key_of(self, tap: Tap, name: str) -> int:
        if key := await self.find(tap, name):
            return key
        raise Refusal(self.unknown.message, name=excerpt(name))

    async def get(self, tap: Tap, key: int) -> T | None:
        return await tap.store.shelf.get(self.kind, owner(tap), str(key))

    async def load(self, tap: Tap, key: int, *, to_change: bool = False) -> tuple[Words, T]:
        name, body = (await self.names(tap)).get(key), await self.get(tap, key)
        if name is None or body is None:
            raise Refusal("That has been deleted.")
        if to_change and not may_change(tap, name):
            raise Refusal(
                "Only the person who wrote {name}, or someone who manages the server, can "
                "change it.",
                name=name,
            )
        return name, body

    async def save(self, tap: Tap, key: int, name: str, body: T) -> int:
        """Save it under `key`, or as a new one if that is 0. Returns the key."""
        is_new, key = not key, key or tap.store.new_id()

        def enter(index: Index | None) -> Index:
            index = index or {}
            if any(same(name, other) for at, other in index.items() if at != key):
                raise Refusal("The name {name} is taken. Choose another.", name=name)
            if is_new:
                _check_room(tap, index)
            return index | {key: Words(name, index[key].by if key in index else tap.user_id)}

        # The index is written last, so that it never names what isn't there.
        enter(await self.names(tap))
        await tap.store.shelf.put(self.kind, owner(tap), body, str(key))
        try:
            await tap.store.shelf.change(self.index, owner(tap), enter)
        except Refusal:
            if is_new:
                await tap.store.shelf.put(self.kind, owner(tap), None, str(key))
            raise
        return key

    async def delete(self, tap: Tap, key: int) -> None:
        def strike(index: Index | None) -> Index | None:
            return {at: name for at, name in (index or {}).items() if at != key} or None

        await tap.store.shelf.change(self.index, owner(tap), strike)
        await tap.store.shelf.put(self.kind, owner(tap), None, str(key))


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
