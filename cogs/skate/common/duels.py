"""What most handlers do with a duel."""

from msgspec.structs import replace

from cogs.kit import Button, Screen, Tap
from cogs.kit.text import tr
from cogs.skate.common import routes
from engine.game import Move
from engine.refusal import Stale
from engine.skate.model.moves import by_seat
from engine.skate.model.state import Duel
from engine.skate.model.update import refuse_if_not_in_front, seated
from engine.skate.model.views import AlterView, alter_view
from engine.skate.rules import SKATE
from engine.store import Game, Listing, Store


async def duels_of(store: Store, user: int, *, finished: bool = False) -> list[Listing]:
    """The duels that this person is in or invited to, the last played first."""
    games = await store.games_of(user, finished=finished)
    return [game for game in games if game.kind == SKATE.kind]


async def play_as(tap: Tap, game_id: int, named: int | None, move: Move) -> Game[Duel]:
    """Make a move. On one account, `named` is the seat that makes it."""
    return (await tap.play(SKATE, game_id, by_seat(named, move))).game


async def show_present(tap: Tap, game: Game[Duel]) -> None:
    """Show where this player stands. Importing `cogs.skate.present` here would make a cycle."""
    present = tap.bot.games[SKATE.kind].present
    assert present is not None
    await tap.show(await present(tap, game))


def turn_of(tap: Tap, game: Game[Duel], step: int, named: int | None) -> AlterView:
    duel = game.state
    seat = seated(duel, tap.user_id, named)
    if not duel.running or duel.step != step:
        raise Stale("That turn is over.")
    if not tap.sent:  # A form that was open during a hand-over is still its writer's.
        refuse_if_not_in_front(duel, seat)
    return alter_view(duel, seat)


async def show_aside(tap: Tap, game: Game[Duel], screen: Screen) -> None:
    """Show one Alter's secrets in place of its turn, so that a hand-over leaves none behind."""
    back = Button(tr("Back"), routes.BACK(game.id))
    await tap.redraw(game, replace(screen, controls=[*screen.controls, [back]]))
