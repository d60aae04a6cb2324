"""The campaign's private screens, which link to one another. Each topic's file handles its own."""

from collections.abc import Callable, Sequence

from cogs.chaser.common.table import BRING, Here, campaign, load, seen
from cogs.kit import Button, Menu, Option, Route, Style, Tap
from cogs.kit.text import tr
from cogs.kit.ui.pager import in_menus
from engine.chaser.campaign.dream_map import BOARD
from engine.chaser.model.character import Character
from engine.chaser.model.state import Campaign
from engine.chaser.model.update import refuse_if_finished, seated
from engine.chaser.rules import ButtonMove
from engine.language import Phrase
from engine.refusal import Refusal
from engine.store import Game

START = Route[()]("chaser.start")
MAP = Route[int]("chaser.map")
MILESTONES = Route[int, int]("chaser.milestones")  # whose; 0 for one's own, or a menu's choice
CREATE = Route[int]("chaser.create")
VISION = Route[int]("chaser.vision")
MILESTONE = Route[int]("chaser.milestone")
REWARDS = Route[int]("chaser.rewards")
BUY = Route[int]("chaser.buy")
SESSION = Route[int]("chaser.session")
SEATS = Route[int]("chaser.seats")
DESK = Route[int]("chaser.desk")
RUN = Route[int, ButtonMove]("chaser.desk.play")  # makes the GM's move, then says what comes next
PREP = Route[int]("chaser.prep")
PREPARED = Route[int]("chaser.prepared")
GUIDE = Route[int, int]("chaser.guide")  # with a page; -1 finds the one that fits
LIMITS = Route[int]("chaser.limits")
ADD_LIMITS = Route[int]("chaser.limits.add")
READ = Route[int, int, int, int]("chaser.read")  # session, part and page; -1 is the last
DESCRIBE = Route[int, int]("chaser.scene.describe")  # a scene
RECAP = Route[int, int]("chaser.recap")  # a session
KNOWN = Route[int, int]("chaser.known")  # with a page
CHANNELS = Route[int]("chaser.channels")
END = Route[int]("chaser.end")
KEEP = Route[int]("chaser.keep")
EXPORT = Route[int, bool]("chaser.export")  # whether to leave the GM's secrets out


async def running(tap: Tap, game_id: int | None) -> Here:
    """The campaign, for a screen that is no use once it has ended."""
    here = await campaign(tap, game_id)
    refuse_if_finished(here.table)
    return here


async def load_as_gm(tap: Tap, game_id: int | None, otherwise: Phrase) -> Game[Campaign]:
    """A running campaign. Anyone but its GM is refused with `otherwise`."""
    game = await load(tap, game_id)
    refuse_if_finished(game.state)
    if tap.user_id not in game.state.gms:
        raise Refusal(otherwise)
    return game


async def as_gm(tap: Tap, game_id: int | None, otherwise: Phrase) -> Here:
    return seen(await load_as_gm(tap, game_id, otherwise), tap.user_id, tap.place)


def desk_button(game_id: int) -> Button:
    return Button(tr("Desk"), DESK(game_id))


def board_button(game_id: int, style: Style = Style.PLAIN) -> Button:
    return Button(tr("Show the board"), BRING(game_id, BOARD), style)


def seat_of(here: Here) -> Character:
    return seated(here.table, here.view.viewer)


def menus(placeholder: str, route: Callable[[int], str], options: Sequence[Option]) -> list[Menu]:
    """As many menus as the options need. `route` is given a number that keeps their ids apart."""
    return [
        Menu(tr("{menu} (more)", menu=placeholder) if n else placeholder, route(n), some)
        for n, some in enumerate(in_menus(options))
    ]
