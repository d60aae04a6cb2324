"""`/chaser nudge`, and the list of who the campaign waits for."""

from collections.abc import Sequence

from cogs.chaser.common.links import running
from cogs.chaser.common.table import OVER, chaser
from cogs.kit import Button, Route, Screen, Tap, tapped
from cogs.kit.interactions import waiting
from cogs.kit.text import lines, tr
from cogs.kit.ui.pager import paged
from engine.chaser.model.state import Campaign
from engine.chaser.rules import RULES
from engine.refusal import Stale
from engine.store import Game

WAITING = Route[int, int]("chaser.waiting")  # with a page

MOST_LISTED = 6


@chaser.command(description="Remind whoever the campaign is waiting for")
@tapped
async def nudge(tap: Tap) -> None:
    await waiting.nudge(tap, RULES, (await running(tap, None)).id)


async def waiting_list(tap: Tap, game: Game[Campaign]) -> tuple[list[str], list[Button]]:
    """The longest waits under a heading, and a button for the rest if there are more."""
    rows = await waiting.holdups(tap, game)
    see_all = Button(tr("All that is waited for"), WAITING(game.id, 0))
    return _listed(rows[:MOST_LISTED]), [see_all] if len(rows) > MOST_LISTED else []


@WAITING.handler
async def all_waits(tap: Tap, game_id: int, page: int) -> None:
    rows = await waiting.holdups(tap, await tap.load(RULES, game_id))
    if not rows:
        raise Stale(OVER)
    pager = paged(len(rows), page, WAITING, game_id, size=2 * MOST_LISTED)
    await tap.show(Screen(lines(*_listed(pager.shown(rows))), [pager.buttons()]))


def _listed(rows: Sequence[str]) -> list[str]:
    return [tr("**Waiting for**"), *(f"- {row}" for row in rows)] if rows else []
