"""The buttons that show another page of a turn, and change nothing."""

from cogs.kit import Screen, Tap
from cogs.skate.common import routes
from cogs.skate.common.duels import show_aside, show_present, turn_of
from cogs.skate.common.phrases import TABLE_ACCENT
from cogs.skate.common.reader import JournalReader
from cogs.skate.packs import library
from cogs.skate.turns import arrival_screens, explanations
from engine.refusal import Refusal, Stale
from engine.skate.journal.bookmarks import played
from engine.skate.model.events import Played
from engine.skate.model.state import Duel
from engine.skate.model.update import seated
from engine.skate.model.views import AlterView
from engine.skate.rules import SKATE
from engine.store import Game


@routes.ARRIVE.handler
async def arrive(tap: Tap, game_id: int, step: int, page: int) -> None:
    game = await tap.load(SKATE, game_id)
    shown = _before_the_draw(tap, game, step, None)
    pack = await library.load(tap.bot, shown.pack)
    await tap.redraw(game, arrival_screens.reading(game_id, shown, pack, page))


@routes.PICK.handler
async def pick(
    tap: Tap, game_id: int, step: int, unused: None, scry: bool, seat: int | None = None
) -> None:
    game = await tap.load(SKATE, game_id)
    shown = _before_the_draw(tap, game, step, seat)
    if shown.halt:
        await show_present(tap, game)
    else:
        await tap.redraw(game, arrival_screens.choosing(game_id, shown, scry))


def _before_the_draw(tap: Tap, game: Game[Duel], step: int, seat: int | None) -> AlterView:
    shown = turn_of(tap, game, step, seat)
    if shown.lucidity is not None:
        raise Stale("You have already drawn this turn.")
    return shown


@routes.WHY.handler
async def why(tap: Tap, game_id: int, step: int, named: int | None = None) -> None:
    game = await tap.load(SKATE, game_id)
    duel, seat = game.state, seated(game.state, tap.user_id, named)
    shares_screen = duel.running and duel.hands_over
    if shares_screen or (duel.running and duel.step == step):
        shown = turn_of(tap, game, step, named)
        turn = shown.lucidity
        said = explanations.why(turn.result) if turn else explanations.choices(shown)
    else:
        tests = await (await JournalReader.of(tap, game)).events(played(step, seat))
        if not tests or not isinstance(tests[0], Played):
            raise Refusal("You made no test in that turn.")
        said = explanations.why(tests[0].result)
    screen = Screen(blocks=list(said), accent=TABLE_ACCENT)
    await (show_aside(tap, game, screen) if shares_screen else tap.reply(screen))
