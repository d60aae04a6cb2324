"""Whom a server has barred from the bot, and whom a person has blocked."""

from engine.refusal import Refusal
from engine.store import Kind, Store

MOST_LISTED = 500

People = tuple[int, ...]
# Neither list changes when someone on it erases their data, or erasing would be a way out.
BARS = Kind[People]("bars", People)  # It is a server's.
BLOCKS = Kind[People]("blocks", People)  # It is a person's.


async def barred_in(store: Store, guild_id: int) -> People:
    return (guild_id and await store.shelf.get(BARS, guild_id)) or ()


async def blocked_by(store: Store, user: int) -> People:
    return await store.shelf.get(BLOCKS, user) or ()


async def either_blocks(store: Store, one: int, other: int) -> bool:
    return other in await blocked_by(store, one) or one in await blocked_by(store, other)


async def set_barred(store: Store, guild_id: int, user: int, barred: bool) -> None:
    """Use `Bot.bar`, which also tells their games."""
    await store.shelf.change(BARS, guild_id, lambda old: _listing(old, user, barred))


async def set_blocked(store: Store, user: int, other: int, blocked: bool) -> None:
    await store.shelf.change(BLOCKS, user, lambda old: _listing(old, other, blocked))


def _listing(old: People | None, user: int, listed: bool) -> People | None:
    others = tuple(one for one in old or () if one != user)
    if listed and len(others) >= MOST_LISTED:
        raise Refusal("That list is full, at {limit} people. Take one off it.", limit=MOST_LISTED)
    return (*others, user) if listed else others or None
