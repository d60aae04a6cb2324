"""What most handlers do with a duel."""

from cogs.kit import Tap
from engine.refusal import Stale
from engine.skate.model.state import Duel
from engine.skate.model.update import seated
from engine.skate.model.views import AlterView, view
from engine.skate.rules import SKATE
from engine.store import Game


async def show_present(tap: Tap, game: Game[Duel]) -> None:
    """Show where this player stands. Importing `cogs.skate.present` here would make a cycle."""
    present = tap.bot.games[SKATE.kind].present
    assert present is not None
    await tap.show(await present(tap, game))


def turn_of(tap: Tap, game: Game[Duel], step: int) -> AlterView:
    seated(game.state, tap.user_id)
    shown = view(game.state, tap.user_id)
    if not isinstance(shown, AlterView) or shown.step != step:
        raise Stale("That turn is over.")
    return shown
