"""The campaign's private screens, which link to one another. Each topic's file handles its own."""

from collections.abc import Callable, Sequence

from cogs.chaser.table import Here, campaign
from cogs.kit import Menu, Option, Route, Tap
from engine.chaser.character import Character
from engine.game import Move
from engine.refusal import Refusal

MAP = Route[int]("chaser.map")
CREATE = Route[int]("chaser.create")
VISION = Route[int]("chaser.vision")
MILESTONE = Route[int]("chaser.milestone")
REWARDS = Route[int]("chaser.rewards")
BUY = Route[int]("chaser.buy")
SESSION = Route[int]("chaser.session")
SEATS = Route[int]("chaser.seats")
DESK = Route[int]("chaser.desk")
RUN = Route[int, Move]("chaser.desk.play")  # makes the GM's move, then says what comes next
PREP = Route[int]("chaser.prep")
PREPARED = Route[int]("chaser.prepared")
GUIDE = Route[int, int]("chaser.guide")  # with a page; -1 finds the one that fits
END = Route[int]("chaser.end")
KEEP = Route[int]("chaser.keep")
EXPORT = Route[int, bool]("chaser.export")  # whether to leave the GM's secrets out

_MENU = 25


async def running(tap: Tap, game_id: int | None) -> Here:
    """The campaign, for a screen that is no use once it has ended."""
    here = await campaign(tap, game_id)
    if here.table.finished:
        raise Refusal("That campaign has ended. /chaser start opens a new one.")
    return here


async def as_gm(tap: Tap, game_id: int | None, doing: str) -> Here:
    here = await running(tap, game_id)
    here.gm_only(doing)
    return here


def seat_of(here: Here) -> Character:
    if here.seat:
        return here.seat
    if here.view.is_gm:
        raise Refusal("That is for the players, and you are the GM. Your desk is /chaser gm.")
    raise Refusal("You have no seat in this campaign. Press Join on its board, or /chaser table.")


def menus(placeholder: str, route: Callable[[int], str], options: Sequence[Option]) -> list[Menu]:
    """As many menus as the options need. `route` is given a number that keeps their ids apart."""
    return [
        Menu(placeholder + " (more)" * bool(start), route(start), options[start : start + _MENU])
        for start in range(0, len(options), _MENU)
    ]


def whole(values: Sequence[str]) -> list[int]:
    """What was chosen in a menu of numbers."""
    if not values or not all(v.isascii() and v.isdigit() and len(v) < 20 for v in values):
        raise Refusal("That isn't one of the menu's choices.")
    return [int(value) for value in values]


def picked(tap: Tap) -> int:
    return whole(tap.values)[0]
