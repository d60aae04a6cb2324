"""Letting others read: as the duel goes on, or once it is over. Either takes both players."""

from engine.game import Post
from engine.language import Phrase
from engine.moves import rule
from engine.refusal import Refusal, Stale
from engine.skate.model import moves
from engine.skate.model.events import Entry
from engine.skate.model.state import Duel
from engine.skate.model.update import DuelUpdate
from engine.skate.model.views import EntryView, Occasion
from engine.words import NOBODY


def needs_thread(duel: Duel, seat: int) -> bool:
    """Whether this player's yes would open the duel for the first time."""
    return duel.running and not duel.thread and 1 - seat in duel.for_open_play


def agree(update: DuelUpdate, move: moves.AgreeToOpenPlay) -> None:
    seat, duel = update.seat_in_play(), update.state
    if duel.options.practice:
        raise Refusal("Practice stays private until it ends. Then you can share the journals.")
    if seat in duel.for_open_play:
        raise Stale("You have already agreed to play in the open.")
    if needs_thread(duel, seat):
        if not move.thread:
            raise Refusal("You both asked at the same moment. Press it once more.")
        update.set(thread=move.thread)
    update.set(for_open_play=tuple(sorted({*duel.for_open_play, seat})))
    update.tell(1 - seat, Occasion.OPENED if update.state.in_the_open else Occasion.OPEN_ASKED)
    post_notice(update, Occasion.OPENED)


def close(update: DuelUpdate, move: moves.CloseOpenPlay) -> None:
    seat = update.seat()
    if not update.state.for_open_play:
        raise Stale("This duel is private already.")
    post_notice(update, Occasion.CLOSED)
    update.set(for_open_play=())
    update.tell(1 - seat, Occasion.CLOSED)


def post_notice(update: DuelUpdate, notice: Occasion) -> None:
    """Tell the thread, if the duel is played in the open."""
    if update.state.in_the_open:
        update.announce(notice, update.state.thread)


def post_finished_turn(update: DuelUpdate) -> None:
    for event in update.events if update.state.in_the_open else ():
        if isinstance(event, Entry):
            update.set(played_openly=update.state.played_openly | {event.step: event.turn})
            update.posts.append(entry_post(update.state, event))


def entry_post(duel: Duel, entry: Entry) -> Post:
    return Post(f"open/{entry.step}/{entry.seat}", EntryView(entry), thread=duel.thread)


def share(update: DuelUpdate, move: moves.Share) -> None:
    seat = update.seat_after_the_end()
    if update.state.alters[1 - seat].player < NOBODY:
        raise Refusal("That takes you both, and the other player has deleted their data.")
    if seat in update.state.agreed:
        raise Refusal("You have already agreed to share the journals.")
    update.agree(seat)
    if update.state.shared:
        update.announce(Occasion.SHARED)
    update.tell(1 - seat, Occasion.SHARED if update.state.shared else Occasion.SHARE_ASKED)


def give_title(update: DuelUpdate, move: moves.GiveTitle) -> None:
    update.seat_after_the_end()
    title = update.ctx.words(move.title, Phrase("A title"), optional=True)
    if title != update.state.title:  # An unchanged title stays its first author's.
        update.set(title=title or None)


MOVES = [
    rule(moves.AgreeToOpenPlay, agree),
    rule(moves.CloseOpenPlay, close, after_the_end=True),
    rule(moves.Share, share, after_the_end=True),
    rule(moves.GiveTitle, give_title, after_the_end=True),
]
