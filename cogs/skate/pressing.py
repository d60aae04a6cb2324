"""Plays the move that a button carries, and confirms it if no screen would show the change."""

from cogs.kit import Screen, Tap, consent
from cogs.kit.text import mention, tr
from cogs.skate.common import routes
from cogs.skate.common.duels import play_as, show_present
from cogs.skate.common.phrases import small
from cogs.skate.journal.messages import load_caught_up
from engine.refusal import Refusal
from engine.skate.model import moves
from engine.skate.model.state import Duel
from engine.skate.model.views import turn_key
from engine.skate.rules import SKATE
from engine.store import Game


@routes.PLAY.handler
async def play(tap: Tap, game_id: int, move: moves.ButtonMove, seat: int | None = None) -> None:
    if isinstance(move, moves.Seal | moves.SealDraft | moves.WayOut):
        await load_caught_up(tap, game_id)
    elif move == moves.Volunteer():
        host = (await tap.load(SKATE, game_id)).state.alters[0].player
        if await consent.either_blocks(tap.store, host, tap.user_id):
            raise Refusal("That invitation is no longer open.")
    game = await play_as(tap, game_id, seat, move)
    if (receipt := _receipt(game, move)) is not None:
        # These two edit a message that others read too, so they always need a private reply.
        if not tap.answered or isinstance(move, moves.Volunteer | moves.Share):
            await tap.show(receipt)
    elif tap.answered:
        return
    elif not (isinstance(move, moves.SwitchAlter) and await _bring_turn_down(tap, game)):
        await show_present(tap, game)


async def _bring_turn_down(tap: Tap, game: Game[Duel]) -> bool:
    """In a DM, move the turn's own message here. A copy would keep its secrets after the seal."""
    key = turn_key(game.state, 0)
    post = await tap.store.outbox.stored(game.id, key)
    if post is None or post.message_id is None or post.channel_id != tap.place.channel_id:
        return False
    await tap.redraw(game, Screen(small(tr("Your turn is below."))))
    await tap.repost(game, key)
    return True


def _receipt(game: Game[Duel], move: moves.ButtonMove) -> Screen | str | None:
    duel = game.state
    match move:
        case moves.Volunteer(yes=True):
            text = tr(
                "Your offer is in. I'll tell you what {host} says.",
                host=mention(duel.alters[0].player),
            )
            return Screen(text, [routes.button(game.id, moves.Volunteer(yes=False))])
        case moves.Volunteer():
            return tr("Your offer is taken back.")
        case moves.OfferDraw() if not duel.ending:
            return tr("Draw offered. Play goes on meanwhile, and `/skate end` can take it back.")
        case moves.AnswerDraw(yes=False):
            return Screen(tr("No draw: the duel goes on."), [routes.open_turn(game.id)])
        case moves.Resume() if duel.away:
            return tr("The duel is kept, and I'll say if they come back. `/skate end` ends it.")
        case moves.Resume() if duel.halt:
            return tr("Noted. The duel goes on once the other player presses Resume too.")
        case moves.Share() if duel.shared:
            return tr("The journals are shared.")
        case moves.Share():
            return tr("Noted. The journals stay private unless the other player agrees too.")
        case moves.CloseOpenPlay():
            return tr("No more entries will be shown. Any that were already posted stay.")
    return None
