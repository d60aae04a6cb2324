"""Pausing, shelving and going on, and the deadline's passing."""

from engine.moves import rule
from engine.refusal import Refusal, Stale
from engine.skate.model import moves
from engine.skate.model.terms import Halt
from engine.skate.model.update import DuelUpdate
from engine.skate.model.views import Occasion, notice_post
from engine.skate.turns import clock


def pause(update: DuelUpdate, move: moves.Pause) -> None:
    update.bot_only()
    if update.state.away:  # It has stopped already, and now takes a new Resume from both.
        update.set(agreed=())
        return
    was = update.state.halt
    halt(update, Halt.PAUSED)
    if was is not Halt.PAUSED:
        update.announce(Occasion.PAUSED)
        update.set(pause_notice=update.state.notices)
        for seat in update.state.people:  # both, since the rules don't know who asked
            update.tell(seat, Occasion.PAUSED)


def shelve(update: DuelUpdate, move: moves.Shelve) -> None:
    seat = kept_waiting(update, move.step)
    halt(update, Halt.SHELVED)
    update.tell(1 - seat, Occasion.SHELVED)


def resume(update: DuelUpdate, move: moves.Resume) -> None:
    seat = update.seat()
    if update.state.halt is None:
        raise Stale("This duel is already going on.")
    before = update.state.agreed
    update.agree(seat)
    if update.state.all_agree and not update.state.away:
        update.set(halt=None, agreed=())
        update.state = clock.with_deadline(update.state, update.ctx.now)
        update.tell(1 - seat, Occasion.RESUMED)
        close_pause_notice(update)
    elif update.state.agreed != before:
        update.tell(1 - seat, Occasion.RESUME_ASKED)


def close_pause_notice(update: DuelUpdate) -> None:
    if number := update.state.pause_notice:
        update.set(pause_notice=0)
        update.posts.append(notice_post(update.state, number, Occasion.PAUSED))


def time_up(update: DuelUpdate, move: moves.TimeUp) -> None:
    update.bot_only()
    if (due := clock.deadline(update.state)) is not None and due <= update.ctx.now:
        update.set(overdue=True)
        update.tell(1 - clock.late(update.state)[0], Occasion.OVERDUE)


def kept_waiting(update: DuelUpdate, step: int) -> int:
    """The actor's seat, if the other player is past the deadline."""
    seat = update.seat_in_play()
    if step != update.state.step or not update.state.overdue:
        raise Stale("Nobody is past the deadline now.")
    if update.state.one_account:
        return 1 - clock.late(update.state)[0]
    if seat in clock.late(update.state):
        raise Refusal("That is for the player who is waiting. You can still play your turn.")
    return seat


def halt(update: DuelUpdate, why: Halt) -> None:
    update.state = clock.stopped(update.state)
    update.set(halt=why, agreed=())


MOVES = [
    rule(moves.Pause, pause),
    rule(moves.Shelve, shelve),
    rule(moves.Resume, resume),
    rule(moves.TimeUp, time_up),
]
