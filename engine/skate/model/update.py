"""One move on its way through the rules."""

from typing import Any

from msgspec.structs import replace

from engine import game
from engine.refusal import Refusal, Stale
from engine.skate.model.events import DuelEvent
from engine.skate.model.state import Duel
from engine.skate.model.terms import Halt
from engine.skate.model.views import Notice, notice_post, reason


def seated(duel: Duel, user: int) -> int:
    seat = duel.seat_of(user)
    if seat is None:
        raise Refusal(
            "You aren't in this duel. Start your own with /skate start or /skate practice."
        )
    return seat


class Update:
    """Collects the new state, and the events, posts and news that come of the move."""

    def __init__(self, duel: Duel, ctx: game.Context) -> None:
        self.duel = duel
        self.ctx = ctx
        self.events: list[DuelEvent] = []
        self.posts: list[game.Post] = []
        self.news: list[game.News] = []
        self.answer: str | None = None

    def change(self, **changes: Any) -> None:
        self.duel = replace(self.duel, **changes)

    def tell(self, seat: int, notice: Notice, *, told_by: str | None = None) -> None:
        """A duel has no live table at which people would see it anyway, so all news is urgent."""
        if seat in self.duel.people and not self.duel.options.practice:
            what = reason(self.duel, seat, notice)
            self.news.append(game.News(self.duel.alters[seat].player, what, True, told_by))

    def announce(self, notice: Notice) -> None:
        self.change(notices=self.duel.notices + 1)
        self.posts.append(notice_post(self.duel, self.duel.notices, notice))

    def agree(self, seat: int) -> None:
        self.change(agreed=tuple(sorted({*self.duel.agreed, seat})))

    # Each of these gives the actor's seat, or refuses a move that is made at the wrong time.

    def seat(self) -> int:
        return seated(self.duel, self.ctx.actor)

    def seat_before_the_end(self) -> int:
        seat = self.seat()
        if self.duel.ending:
            raise Stale("This duel is over.")
        return seat

    def seat_before_the_start(self) -> int:
        seat = self.seat_before_the_end()
        if self.duel.step:
            raise Stale("This duel has already begun. To stop it, use /skate end.")
        return seat

    def seat_in_play(self, step: int | None = None) -> int:
        seat = self.seat_before_the_end()
        if not self.duel.step:
            raise Refusal("This duel hasn't begun. Both players have to accept it first.")
        if step not in (None, self.duel.step):
            raise Stale("That turn is over.")
        return seat

    def seat_after_the_end(self) -> int:
        seat = self.seat()
        if self.duel.ending is None:
            raise Refusal("That can't be done while the duel is going on.")
        if not self.duel.step:
            raise Stale("This duel was called off before its first turn.")
        return seat

    def check_by_bot(self) -> None:
        if not self.ctx.by_bot:
            raise Refusal("Only the bot can make that move.")

    def check_not_halted(self) -> None:
        if self.duel.halt is Halt.PAUSED:
            raise Stale("This duel is paused.")
        if self.duel.halt is Halt.SHELVED:
            raise Stale("This duel is shelved.")
