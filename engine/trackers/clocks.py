"""A channel's clocks and counters. To all but its maker, a secret one is as if it weren't there."""

from msgspec import Struct
from msgspec.structs import replace

from engine.game import Context, Event, Move, Outcome, Post, Rules, Standing, View
from engine.language import Phrase
from engine.moves import Moves, rule
from engine.refusal import Refusal, Stale
from engine.update import Update
from engine.words import NOBODY, Words, named

LARGEST = 1_000_000
MOST_SEGMENTS = 12  # A larger clock is a counter, such as hit points, and so starts full.
MOST_OPEN = 25  # In a channel.
MOST_EACH = 15  # For one person in a channel, secret ones included.
CHANGES_KEPT = 3


class Change(Struct, frozen=True):
    step: int  # The clock's step before it.
    by: int
    before: int
    after: int


class Clock(View, frozen=True):
    number: int  # It is random, so that no gap between buttons' ids tells of a secret clock.
    name: Words
    maker: int
    size: int
    value: int
    secret: bool = False
    locked: bool = False  # Only its maker changes it.
    changes: tuple[Change, ...] = ()  # The latest few, oldest first.
    removed: bool = False

    @property
    def step(self) -> int:
        return self.changes[-1].step + 1 if self.changes else 0

    @property
    def key(self) -> str:
        return f"clock/{self.number}"


class Clocks(Struct, frozen=True):
    clocks: tuple[Clock, ...] = ()
    over: bool = False  # A moderator ended them all. The next clock starts a new game.


class MakeClock(Move, frozen=True):
    name: str
    size: int
    full: bool | None = None
    secret: bool = False


class ChangeClock(Move, frozen=True):
    clock: int
    step: int
    amount: int
    sets: bool = False  # The amount is the new value.


class RevealClock(Move, frozen=True):
    clock: int


class LockClock(Move, frozen=True):
    clock: int
    locked: bool


class RemoveClock(Move, frozen=True):
    clock: int


class LeaveClocks(Move, frozen=True):
    pass


class ExpelFromClocks(Move, frozen=True):
    who: int


class EndClocks(Move, frozen=True):
    pass


ClockMove = ChangeClock | RevealClock | LockClock | RemoveClock
AnyMove = MakeClock | ClockMove | LeaveClocks | ExpelFromClocks | EndClocks


def view(state: Clocks, viewer: int) -> tuple[Clock, ...]:
    """Their own come first, so that a name which they share with another means theirs."""
    seen = (clock for clock in state.clocks if not clock.secret or clock.maker == viewer)
    return tuple(sorted(seen, key=lambda clock: clock.maker != viewer))


def numbered(state: Clocks, viewer: int, number: int) -> Clock:
    for clock in view(state, viewer):
        if clock.number == number:
            return clock
    raise Stale("That clock is no longer here.")


def called(state: Clocks, viewer: int, name: str) -> Clock | None:
    return named(name, view(state, viewer), lambda clock: clock.name)


class ClocksUpdate(Update[Clocks, Event]):
    def own(self, number: int) -> Clock:
        clock = numbered(self.state, self.ctx.actor, number)
        if self.ctx.actor != clock.maker and not self.ctx.admin:
            raise Refusal("Only the maker of this clock can do that.")
        return clock

    def put(self, clock: Clock) -> None:
        by_number = {one.number: one for one in (*self.state.clocks, clock)}
        self.set(clocks=tuple(by_number.values()))

    def show(self, clock: Clock) -> None:
        """Put a clock in the channel's sight."""
        if len(view(self.state, NOBODY)) >= MOST_OPEN:
            raise Refusal(
                "A channel can show at most {limit} clocks. Remove one first.", limit=MOST_OPEN
            )
        self.put(replace(clock, secret=False))
        self.answer = clock.key

    def remove(self, clock: Clock) -> None:
        self.set(clocks=tuple(one for one in self.state.clocks if one.number != clock.number))
        if not clock.secret:
            self.post(clock.key, replace(clock, removed=True))


def play(state: Clocks, move: AnyMove, ctx: Context) -> Outcome[Clocks]:
    if state.over:
        raise Stale("That clock is no longer here.")
    update = ClocksUpdate(state, ctx)
    _MOVES.apply(update, move)
    return update.outcome()


def _make(update: ClocksUpdate, move: MakeClock) -> None:
    ctx = update.ctx
    name = ctx.words(move.name, Phrase("A name"))
    if not 1 <= move.size <= LARGEST:
        raise Refusal("A clock's size is from 1 to {limit}.", limit=LARGEST)
    if called(update.state, ctx.actor, name):
        raise Refusal("This channel already has a clock called {name}.", name=name)
    if sum(clock.maker == ctx.actor for clock in update.state.clocks) >= MOST_EACH:
        raise Refusal(
            "One person can have at most {limit} clocks in a channel. Remove one first.",
            limit=MOST_EACH,
        )
    is_full = move.size > MOST_SEGMENTS if move.full is None else move.full
    high, low = ctx.chance.roll("numbers", 2, 1 << 24, by=NOBODY)
    clock = Clock(high << 24 | low, name, ctx.actor, move.size, move.size if is_full else 0)
    if move.secret:
        update.put(replace(clock, secret=True))
    else:
        update.show(clock)


def _change(update: ClocksUpdate, move: ChangeClock) -> None:
    actor = update.ctx.actor
    clock = numbered(update.state, actor, move.clock)
    if clock.locked:
        update.own(move.clock)
    # Two people may change it at once, but one person's second press on the same button is a slip.
    if any(change.by == actor and change.step >= move.step for change in clock.changes):
        raise Stale("You have just changed that clock, so I didn't change it again.")
    value = min(max(move.amount + (0 if move.sets else clock.value), 0), clock.size)
    if value == clock.value:
        raise Refusal(
            "{name} stays at {value} of {size}.", name=clock.name, value=value, size=clock.size
        )
    changes = (*clock.changes, Change(clock.step, actor, clock.value, value))
    update.put(replace(clock, value=value, changes=changes[-CHANGES_KEPT:]))


def _reveal(update: ClocksUpdate, move: RevealClock) -> None:
    clock = update.own(move.clock)
    if not clock.secret:
        raise Stale("That clock has been revealed already.")
    update.show(clock)


def _lock(update: ClocksUpdate, move: LockClock) -> None:
    update.put(replace(update.own(move.clock), locked=move.locked))


def _remove(update: ClocksUpdate, move: RemoveClock) -> None:
    update.remove(update.own(move.clock))


def _leave(update: ClocksUpdate, move: LeaveClocks) -> None:
    _part_with(update, update.ctx.actor)


def _expel(update: ClocksUpdate, move: ExpelFromClocks) -> None:
    update.bot_only()
    _part_with(update, move.who)


def _end(update: ClocksUpdate, move: EndClocks) -> None:
    update.bot_only()
    for clock in update.state.clocks:
        update.remove(clock)
    update.set(over=True)


def _part_with(update: ClocksUpdate, who: int) -> None:
    """Their clocks go with them, since nobody else could remove those."""
    for clock in update.state.clocks:
        if clock.maker == who:
            update.remove(clock)


_MOVES = Moves(
    [
        rule(MakeClock, _make),
        rule(ChangeClock, _change),
        rule(RevealClock, _reveal),
        rule(LockClock, _lock),
        rule(RemoveClock, _remove),
        rule(LeaveClocks, _leave),
        rule(ExpelFromClocks, _expel),
        rule(EndClocks, _end),
    ]
)


def standing(state: Clocks) -> Standing:
    """Anyone may read a standing, so it leaves out whoever has only secret clocks."""
    makers = dict.fromkeys(clock.maker for clock in view(state, NOBODY))
    return Standing(tuple(makers), finished=state.over)


RULES: Rules[Clocks, AnyMove] = Rules(
    kind="clocks",
    name=Phrase("Clocks"),
    state=Clocks,
    events=Event,
    views=Clock,
    play=play,
    standing=standing,
    view=view,
    posts=lambda state: [Post(clock.key, clock) for clock in view(state, NOBODY)],
    leave=LeaveClocks(),
    end=EndClocks(),
    remove=ExpelFromClocks,
    one_per_channel=True,
)
