"""The ways to end a duel early, and what follows any ending."""

from msgspec.structs import replace

from engine.moves import rule
from engine.refusal import Refusal, Stale
from engine.skate.model import moves
from engine.skate.model.terms import Draft, Finish
from engine.skate.model.update import DuelUpdate
from engine.skate.model.views import Occasion, end_posts, turn_post
from engine.skate.practice import opponent
from engine.skate.table import halts, invitations, open_play
from engine.skate.turns import clock, departure


def decline(update: DuelUpdate, move: moves.Decline) -> None:
    abandon(update, update.seat_before_the_start())


def concede(update: DuelUpdate, move: moves.Concede) -> None:
    seat = update.seat_in_play()
    end(update, Finish.CONCEDED, seat, winner=1 - seat)


def claim(update: DuelUpdate, move: moves.Claim) -> None:
    seat = halts.kept_waiting(update, move.step)
    end(update, Finish.CLAIMED, seat, winner=seat)


def walk_away(update: DuelUpdate, move: moves.WalkAway | moves.Leave) -> None:
    abandon(update, update.seat())


def leave(update: DuelUpdate, move: moves.Leave) -> None:
    user = update.ctx.actor
    if user in update.state.volunteers:
        invitations.volunteer(update, moves.Volunteer(yes=False))
    elif update.state.ending is None:
        update.set(erased=update.seat())
        walk_away(update, move)


def offer_draw(update: DuelUpdate, move: moves.OfferDraw) -> None:
    seat, duel = update.seat_in_play(), update.state
    if duel.draw_offer == seat:
        raise Refusal("You have already offered a draw. It stands until it is answered.")
    if duel.options.practice or duel.one_account or duel.draw_offer == 1 - seat:
        end(update, Finish.DRAWN, seat)
    else:
        update.set(draw_offer=seat)
        update.tell(1 - seat, Occasion.DRAW_OFFERED)


def answer_draw(update: DuelUpdate, move: moves.AnswerDraw) -> None:
    seat, offer = update.seat_in_play(), update.state.draw_offer
    if offer is None or (move.yes and offer == seat):
        raise Stale("No draw is on offer to you now.")
    if move.yes:
        end(update, Finish.DRAWN, seat)
    else:
        update.set(draw_offer=None)
        update.tell(1 - seat, Occasion.DRAW_WITHDRAWN if offer == seat else Occasion.DRAW_DECLINED)


def abandon(update: DuelUpdate, by: int | None = None) -> None:
    """End it with no winner, whether or not it has begun."""
    end(update, Finish.LEFT if update.state.step else Finish.CALLED_OFF, by)


def end(update: DuelUpdate, how: Finish, by: int | None, winner: int | None = None) -> None:
    invitations.turn_down(update, update.state.volunteers)
    for seat in update.state.away:  # What they had sealed stays theirs, as a draft.
        if turn := update.state.alters[seat].lucidity:
            turn = replace(turn, page=None, draft=Draft(turn.passages, turn.written.response))
            update.state = update.state.changing(seat, lucidity=turn)
    if update.state.step:
        update.posts += (turn_post(update.state, seat, over=True) for seat in update.state.messaged)
    update.state = departure.end(update.state, how, winner, update.ctx.chance, update.events, by)
    wrap_up(update)
    update.set(away=())  # After the end, the kit checks their access at each press.


def wrap_up(update: DuelUpdate) -> None:
    """Stop the clock and tell everyone. Call it once the state has its ending."""
    duel = update.state = clock.stopped(update.state)
    assert duel.ending is not None
    halts.close_pause_notice(update)
    open_play.post_notice(update, Occasion.ENDED)
    if duel.options.practice and duel.step:
        update.state = opponent.write_epilogue(update.state, update.events)
    posts = end_posts(duel)
    for seat in duel.people[:1] if duel.one_account else duel.people:
        update.tell(seat, Occasion.ENDED, told_by=posts[seat].key if seat in posts else None)


MOVES = [
    rule(moves.Decline, decline),
    rule(moves.Concede, concede),
    rule(moves.Claim, claim),
    rule(moves.WalkAway, walk_away),
    rule(moves.Leave, leave, after_the_end=True),
    rule(moves.OfferDraw, offer_draw),
    rule(moves.AnswerDraw, answer_draw),
]
