"""Which of a person's duels a command means."""

from collections.abc import Callable
from typing import Literal

from cogs.kit import Beside, Button, Route, Screen, Tap
from cogs.kit.interactions import waiting
from cogs.kit.text import safe, tr
from cogs.kit.ui.pager import paged
from cogs.skate.common import routes
from cogs.skate.common.duels import duels_of
from cogs.skate.table.board_screens import summary
from engine.language import day
from engine.refusal import Refusal
from engine.skate.model.views import view
from engine.skate.rules import SKATE
from engine.store import Listing

Command = Literal["turn", "journal", "export", "limits", "nudge", "end"]

WHICH = Route[Command, int]("skate.which")  # page

DUELS_A_PAGE = 5

# The button that does for one duel what the command does.
_ROUTES: dict[Command, Callable[[int], str]] = {
    "turn": routes.OPEN,
    "journal": routes.READ,
    "export": routes.KEEPSAKE,
    "limits": routes.LIMITS,
    "nudge": lambda game_id: waiting.NUDGE(SKATE.kind, game_id),
    "end": routes.END,
}


async def which_duel(tap: Tap, command: Command) -> int | None:
    """The duel's id. If there could be several, it asks which, and gives None."""
    found = await _candidates(tap, command)
    if len(found) == 1:
        return found[0].id
    await _ask(tap, command, found, 0)
    return None


@WHICH.handler
async def turn_to(tap: Tap, command: Command, page: int) -> None:
    await _ask(tap, command, await _candidates(tap, command), page)


async def _candidates(tap: Tap, command: Command) -> list[Listing]:
    """The duels that the command may mean. A filter that would leave none is skipped."""
    reads = command in ("journal", "export")
    found = await duels_of(tap.store, tap.user_id, finished=reads)
    if not found:
        raise Refusal(
            "You aren't in a duel. /skate practice starts one against me, "
            "and /skate start one against a friend."
        )
    if reads:
        found = [one for one in found if await _has_begun(tap, one)] or found
    if command == "journal":
        found = [one for one in found if not one.standing.finished] or found
    if tap.place.guild_id:  # in a DM the channel says nothing, as all their duels' turns go there
        found = [one for one in found if one.place.channel_id == tap.place.channel_id] or found
    return sorted(found, key=lambda one: tap.user_id not in one.standing.waiting_for)


async def _has_begun(tap: Tap, duel: Listing) -> bool:
    return duel.standing.finished or (await tap.store.load(SKATE, duel.id)).state.step > 0


async def _ask(tap: Tap, command: Command, found: list[Listing], page: int) -> None:
    pager = paged(len(found), page, WHICH, command, size=DUELS_A_PAGE)
    rows = []
    for n, one in enumerate(pager.shown(found), pager.span.start + 1):
        said = summary(view((await tap.store.load(SKATE, one.id)).state, tap.user_id))
        date = f"{day(one.moved_at)}: " if one.standing.finished else ""
        button = Button(str(n), _ROUTES[command](one.id))
        rows.append(Beside(f"**{n}.** {date}{safe(said)}", button))
    text = tr("**Which duel?** Those that wait for you come first, then the latest.")
    await tap.show(Screen(text, [pager.buttons()], blocks=rows))
