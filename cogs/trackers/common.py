"""What both trackers need: the channel's game, who manages it, and a typed or rolled number."""

import re
from fractions import Fraction
from typing import Any, NamedTuple

from cogs.dice.typed import read
from cogs.kit import Tap, Typing
from engine.dice import roller
from engine.files import excerpt
from engine.game import Rules, S
from engine.refusal import Refusal
from engine.store import Game
from engine.trackers.clocks import LARGEST

ACCENT = 0x5B8DB8

_NUMBER = re.compile(r"-?\d{1,200}(?:[.,]\d{1,2})?")


class Amount(NamedTuple):
    value: float
    rolled: bool


async def game_here(asker: Tap | Typing, rules: Rules[S, Any]) -> Game[S] | None:
    """A thread has trackers of its own, and doesn't share its channel's."""
    listing = await asker.store.find(rules.kind, asker.place._replace(parent_id=0))
    return await asker.store.load(rules, listing.id) if listing else None


def may_manage(tap: Tap, game: Game[Any], owner: int) -> bool:
    """Whether to offer this person the owner's buttons. The rules check each press again."""
    return tap.user_id == owner or (tap.admin and game.is_near(tap.place))


async def amount_of(tap: Tap, typed: str) -> Amount:
    """A number, or the total of a roll or a saved roll, as `/roll` reads those."""
    typed = typed.strip().replace("−", "-")
    if _NUMBER.fullmatch(typed):
        value, rolled = Fraction(typed.replace(",", ".")), False
    else:
        result, *more = roller.roll(await read(tap, typed))
        if more:
            raise Refusal("“{typed}” makes several totals, and I need one.", typed=excerpt(typed))
        value, rolled = Fraction(result.total), bool(result.pools)
    if abs(value) > LARGEST:
        raise Refusal("A tracker's numbers go up to {limit}.", limit=LARGEST)
    return Amount(round(float(value), 2), rolled)
