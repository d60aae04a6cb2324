"""The screen that each view gets, and the buttons that open where a player stands."""

from msgspec.structs import replace

from cogs.kit import Bot, Button, Notice, Screen, Tap
from cogs.kit.text import lines, tr
from cogs.skate.common import routes
from cogs.skate.journal import journals
from cogs.skate.packs import library
from cogs.skate.table import board_screens, notices, one_account_screens
from cogs.skate.turns import turn_screens
from engine.skate.model import moves
from engine.skate.model.state import Duel
from engine.skate.model.update import seated
from engine.skate.model.views import (
    AlterView,
    BoardView,
    EndView,
    EntryView,
    HandOverView,
    Reason,
    ShownView,
    TurnsDue,
    board_view,
    turn_view,
    view,
)
from engine.skate.rules import SKATE
from engine.store import Game


async def post(bot: Bot, game_id: int, shown: ShownView) -> Screen:
    match shown:
        case AlterView():
            return turn_screens.turn(game_id, shown, await library.load(bot, shown.pack))
        case HandOverView():
            return one_account_screens.hand_over(game_id, shown)
        case BoardView(one_account=True, step=0, ending=None, halt=None):
            return one_account_screens.invitation(game_id, shown)
        case EndView() if shown.board.one_account:
            return one_account_screens.last_message(game_id, shown)
        case BoardView():
            screen = board_screens.board(game_id, shown)
            ping = await bot.pings.allowed(shown.seats[0].player, screen.ping)
            return replace(screen, ping=ping)
        case EndView():
            return board_screens.last_message(game_id, shown)
        case EntryView():
            return journals.in_the_open(game_id, shown.entry)
    return notices.post(game_id, shown)


def notice(game_id: int, why: Reason | TurnsDue) -> Notice:
    if isinstance(why, TurnsDue):
        return one_account_screens.reminder(game_id, why)
    return notices.worded(game_id, why)


async def present(tap: Tap, game: Game[Duel]) -> Screen:
    """Where this player stands, with whatever they have been offered."""
    seat = seated(game.state, tap.user_id)
    shown = turn_view(game.state, seat) if game.state.running else view(game.state, tap.user_id)
    screen = replace(await post(tap.bot, game.id, shown), ping=())
    if not isinstance(shown, AlterView):
        return screen
    ways, said, buttons = moves.ways_out(game.state, seat), [], list[Button]()
    if moves.Claim(shown.step) in ways:
        said.append(tr("**The deadline has passed.**"))
        buttons += routes.answers_to_delay(game.id, shown.step)
    if game.state.away:
        buttons.append(routes.button(game.id, moves.WalkAway()))
    if moves.AnswerDraw(yes=True) in ways:
        said.append(tr("**You have been offered a draw.**"))
        buttons += routes.answers_to_draw(game.id)
    # The next turn won't replace this screen by itself, so a sealed one gets a way to open it.
    if shown.lucidity and shown.lucidity.page:
        screen = replace(screen, controls=[routes.open_turn(game.id), *screen.controls])
    return replace(screen, text=lines(*said, screen.text), controls=[*screen.controls, buttons])


@routes.OPEN.handler
async def open_turn(tap: Tap, game_id: int) -> None:
    game = await tap.load(SKATE, game_id)
    duel = game.state
    if duel.running and duel.hands_over:  # There is no telling which Alter has come back.
        seated(duel, tap.user_id)
        await tap.show(one_account_screens.hand_over(game_id, HandOverView(board_view(duel))))
    else:
        await tap.show(await present(tap, game))


@routes.BACK.handler
async def back(tap: Tap, game_id: int) -> None:
    game = await tap.load(SKATE, game_id)
    await tap.redraw(game, await present(tap, game))
