"""A player who has gone from the duel's channel, and what a moderator can do to a duel."""

from engine.game import Move
from engine.moves import rule
from engine.refusal import Refusal, Stale
from engine.skate.model import moves
from engine.skate.model.state import Duel
from engine.skate.model.terms import Halt
from engine.skate.model.update import DuelUpdate, seated
from engine.skate.model.views import Occasion
from engine.skate.table import endings, halts, invitations

# Someone who may not post can still make these moves, as they send no words to the other player.
_WHILE_AWAY = moves.TakeOut | moves.WalkAway | moves.Leave | moves.CloseOpenPlay


def refuse_if_away(duel: Duel, move: Move, user: int) -> None:
    if duel.seat_of(user) in duel.away and not isinstance(move, _WHILE_AWAY):
        raise Refusal("You can't play this duel while you may not post in its channel.")


def mark_away(update: DuelUpdate, move: moves.MarkAway) -> None:
    """The duel stops, and the other player chooses whether to end it. An invitation just ends."""
    update.bot_only()
    if move.user in update.state.volunteers:
        invitations.drop_volunteer(update, move.user)
        return
    seat = seated(update.state, move.user)
    if seat in update.state.away:
        raise Stale("This duel has stopped.")
    update.set(away=(*update.state.away, *update.state.seats_of(move.user)))
    if not update.state.step:
        endings.abandon(update)
        return
    halts.halt(update, Halt.DESERTED)
    update.set(draw_offer=None)
    halts.close_pause_notice(update)
    update.tell(1 - seat, Occasion.DESERTED)


def mark_back(update: DuelUpdate, move: moves.MarkBack) -> None:
    """The duel goes on only once both have pressed Resume."""
    update.bot_only()
    seat = seated(update.state, move.user)
    if seat not in update.state.away:
        raise Stale("This duel is already going on.")
    theirs = update.state.seats_of(move.user)
    update.set(away=tuple(one for one in update.state.away if one not in theirs))
    update.tell(1 - seat, Occasion.RETURNED)


def moderator_ends(update: DuelUpdate, move: moves.ModeratorEnds) -> None:
    update.bot_only()
    endings.abandon(update)


def moderator_removes(update: DuelUpdate, move: moves.ModeratorRemoves) -> None:
    """A duel can't go on with one player. Whoever was removed adds nothing to it afterwards."""
    update.bot_only()
    if move.user in update.state.volunteers:
        invitations.drop_volunteer(update, move.user)
        return
    seated(update.state, move.user)  # It refuses anyone who has no seat.
    theirs = update.state.seats_of(move.user)
    update.set(away=tuple(sorted({*update.state.away, *theirs})))
    endings.abandon(update)
    update.set(away=theirs)


MOVES = [
    rule(moves.MarkAway, mark_away),
    rule(moves.MarkBack, mark_back),
    rule(moves.ModeratorEnds, moderator_ends),
    rule(moves.ModeratorRemoves, moderator_removes),
]
