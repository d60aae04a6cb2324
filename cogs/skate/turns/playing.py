"""The buttons of a turn that are no move."""

from cogs.kit import Screen, Tap
from cogs.skate.common import routes
from cogs.skate.common.duels import show_present, turn_of
from cogs.skate.common.phrases import TABLE_ACCENT
from cogs.skate.common.reader import JournalReader
from cogs.skate.packs import library
from cogs.skate.turns import arrival_screens, explanations
from engine.refusal import Refusal, Stale
from engine.skate.journal.bookmarks import played
from engine.skate.model.events import Played
from engine.skate.model.state import Duel
from engine.skate.model.update import seated
from engine.skate.model.views import AlterView, view
from engine.skate.rules import SKATE
from engine.store import Game


@routes.OPEN.handler
async def open_turn(tap: Tap, game_id: int) -> None:
    await show_present(tap, await tap.load(SKATE, game_id))


@routes.ARRIVE.handler
async def arrive(tap: Tap, game_id: int, step: int, page: int) -> None:
    game = await tap.load(SKATE, game_id)
    shown = _before_the_draw(tap, game, step)
    pack = await library.load(tap.bot, shown.pack)
    await tap.redraw(game, arrival_screens.reading(game_id, shown, pack, page))


@routes.PICK.handler
async def pick(tap: Tap, game_id: int, step: int, unused: None, scry: bool) -> None:
    game = await tap.load(SKATE, game_id)
    shown = _before_the_draw(tap, game, step)
    if shown.halt:
        await show_present(tap, game)
    else:
        await tap.redraw(game, arrival_screens.choosing(game_id, shown, scry))


def _before_the_draw(tap: Tap, game: Game[Duel], step: int) -> AlterView:
    shown = turn_of(tap, game, step)
    if shown.lucidity is not None:
        raise Stale("You have already drawn this turn.")
    return shown


@routes.WHY.handler
async def why(tap: Tap, game_id: int, step: int) -> None:
    game = await tap.load(SKATE, game_id)
    seat, shown = seated(game.state, tap.user_id), view(game.state, tap.user_id)
    if isinstance(shown, AlterView) and shown.step == step:
        turn = shown.lucidity
        said = explanations.why(turn.result) if turn else explanations.choices(shown)
    else:
        tests = await (await JournalReader.of(tap, game)).events(played(step, seat))
        if not tests or not isinstance(tests[0], Played):
            raise Refusal("You made no test in that turn.")
        said = explanations.why(tests[0].result)
    await tap.reply(Screen(blocks=list(said), accent=TABLE_ACCENT))
