"""The Alters that an account keeps from duel to duel, each with its own limits."""

import zlib

from msgspec import Struct
from msgspec.structs import replace

from cogs.kit import Tap
from engine.skate.model.terms import Persona
from engine.skate.model.traits import NO_TRAIT
from engine.store import Kind
from engine.words import folded, named, same

MOST_ALTERS = 10

# A button can carry one of these in place of a saved Alter's key.
LATEST, NEW = 0, -1


class Alters(Struct, frozen=True):
    alters: tuple[Persona, ...] = ()  # the last to play comes first


ALTERS = Kind("skate-alter", Alters, upgrades={1: lambda only: {"alters": [only]}})


def key(alter: Persona) -> int:
    """A number for a button's id, which has no room for a name."""
    return zlib.crc32(folded(alter.name).encode()) + 1


async def saved(tap: Tap) -> tuple[Persona, ...]:
    return (await tap.store.shelf.get(ALTERS, tap.user_id) or Alters()).alters


async def keep(tap: Tap, alter: Persona) -> None:
    """Save it in place of the Alter of that name. A new one is not saved if the list is full."""

    def kept(old: Alters | None) -> Alters:
        others = tuple(one for one in (old or Alters()).alters if not same(one.name, alter.name))
        has_room = len(others) < MOST_ALTERS
        return Alters((replace(alter, trait=NO_TRAIT), *others) if has_room else others)

    await tap.store.shelf.change(ALTERS, tap.user_id, kept)


async def saved_as(tap: Tap, name: str) -> Persona | None:
    return named(name, await saved(tap), lambda one: one.name)


async def forget(tap: Tap, keys: list[str]) -> None:
    def left(old: Alters | None) -> Alters:
        return Alters(tuple(one for one in (old or Alters()).alters if str(key(one)) not in keys))

    await tap.store.shelf.change(ALTERS, tap.user_id, left)
