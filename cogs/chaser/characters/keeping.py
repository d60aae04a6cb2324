"""Characters that a person keeps, to bring to another campaign."""

from msgspec import Struct

from cogs.chaser.characters import portraits
from cogs.chaser.common.table import Here
from cogs.kit import Tap
from engine.chaser.characters.quick_start import portable
from engine.chaser.model.character import Character
from engine.store import Kind

MOST_KEPT = 25


class Kept(Struct, frozen=True):
    game: int
    sheet: Character
    # With `game`, these find the character's portrait, if it has one.
    server: int = 0
    character: int = 0


CHARACTERS = Kind("chaser-characters", tuple[Kept, ...])  # the latest first


async def keep(tap: Tap, here: Here, seat: Character | None = None) -> None:
    """Put a finished character on its player's shelf, in place of its older copy.

    With no `seat`, it is this person's own.
    """
    if (seat := seat or here.seat) and seat.ready:
        new = Kept(here.id, portable(seat), here.server, seat.id)

        def add(old: tuple[Kept, ...] | None) -> tuple[Kept, ...]:
            return (new, *(one for one in old or () if one.game != new.game))[:MOST_KEPT]

        await tap.store.shelf.change(CHARACTERS, seat.player, add)


async def kept_elsewhere(tap: Tap, game_id: int) -> list[Kept]:
    kept = await tap.store.shelf.get(CHARACTERS, tap.user_id)
    return [one for one in kept or () if one.game != game_id]


async def bring_portrait(tap: Tap, here: Here, kept: Kept) -> None:
    old = kept.sheet.but(id=kept.character)
    if here.seat:
        png = await portraits.stored(tap.store, kept.server, kept.game, old)
        await portraits.put(tap, here, here.seat, png)
