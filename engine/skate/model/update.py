"""What the rules of a duel share: telling a player, and finding the actor's seat."""

from engine.game import Context, News
from engine.refusal import Refusal, Stale
from engine.skate.model.events import DuelEvent
from engine.skate.model.state import Duel
from engine.skate.model.terms import Halt
from engine.skate.model.views import Occasion, notice_post, reason
from engine.update import Update


def seated(duel: Duel, user: int, named: int | None = None) -> int:
    """This person's seat: the one that a button or a move has `named`, if it is theirs."""
    seat = duel.seat_of(user) if named is None else named
    if seat is None or seat not in duel.seats_of(user):
        raise Refusal(
            "You aren't in this duel. Start your own with /skate start or /skate practice."
        )
    return seat


def refuse_if_over(duel: Duel) -> None:
    if duel.ending:
        raise Stale("This duel is over.")


def refuse_if_not_in_front(duel: Duel, seat: int) -> None:
    """An old screen of one Alter's must not show or play its turn while the other is there."""
    if duel.one_account and duel.front != seat:
        raise Stale("The screen has been handed over since then.")


def refuse_if_halted(duel: Duel) -> None:
    if duel.halt is Halt.PAUSED:
        raise Stale("This duel is paused.")
    if duel.halt is Halt.SHELVED:
        raise Stale("This duel is shelved.")
    if duel.halt is Halt.DESERTED:
        raise Stale("This duel has stopped.")


class DuelUpdate(Update[Duel, DuelEvent]):
    def __init__(self, state: Duel, ctx: Context, named: int | None = None) -> None:
        super().__init__(state, ctx)
        self._named = named

    def tell(self, seat: int, notice: Occasion, *, told_by: str | None = None) -> None:
        """Send a player news. It is always urgent, as nobody watches a duel's channel."""
        duel = self.state
        listens = seat in duel.people and seat not in duel.away and duel.has_chosen_to_play(seat)
        if listens and not duel.options.practice:
            what = reason(self.state, seat, notice)
            self.news.append(News(duel.alters[seat].player, what, True, told_by))

    def announce(self, notice: Occasion, thread: int = 0) -> None:
        self.set(notices=self.state.notices + 1)
        self.posts.append(notice_post(self.state, self.state.notices, notice, thread))

    def agree(self, seat: int) -> None:
        """One press speaks for every seat of an account."""
        seats = self.state.seats_of(self.state.alters[seat].player)
        self.set(agreed=tuple(sorted({*self.state.agreed, *seats})))

    # Each of these gives the actor's seat, or refuses a move that is made at the wrong time.

    def seat(self) -> int:
        return seated(self.state, self.ctx.actor, self._named)

    def seat_before_the_start(self) -> int:
        seat = self.seat()
        if self.state.step:
            raise Stale("This duel has already begun. To stop it, use /skate end.")
        return seat

    def seat_in_play(self, step: int | None = None) -> int:
        seat = self.seat()
        if not self.state.step:
            raise Refusal("This duel hasn't begun. Both players have to accept it first.")
        if step not in (None, self.state.step):
            raise Stale("That turn is over.")
        return seat

    def seat_in_front(self, step: int) -> int:
        seat = self.seat_in_play(step)
        refuse_if_not_in_front(self.state, seat)
        return seat

    def seat_after_the_end(self) -> int:
        seat = self.seat()
        if self.state.ending is None:
            raise Refusal("That can't be done while the duel is going on.")
        if not self.state.step:
            raise Stale("This duel was called off before its first turn.")
        return seat
