"""A channel's turn order. Only those who joined it themselves are ever told of a turn."""

from collections.abc import Iterator

from msgspec import Struct, field
from msgspec.structs import replace

from engine.erasing import lasting_code
from engine.game import Context, Event, Move, Outcome, Post, Rules, Standing, View, Wait, waited_for
from engine.language import Phrase
from engine.moves import Moves, rule
from engine.notices import DAY
from engine.refusal import Refusal, Stale
from engine.update import Update
from engine.words import NOBODY, Words

BOARD = "board"  # The key of the order's one message.
MOST_ENTRIES = 25
CALL_EVERY = 30  # Nobody is mentioned twice within this many seconds.
ABANDONED_AFTER = DAY  # Anyone may end an order whose turn has not passed for this long.


class Entrant(Struct, frozen=True):
    """Somebody to put in the order. With no score, they go last."""

    name: str = ""
    score: float | None = None
    rolled: bool = False


class OrderEntry(Struct, frozen=True, omit_defaults=True):
    """Somebody or something that takes a turn in each round."""

    number: int
    name: Words
    score: float | None = None
    rolled: bool = False
    player: int = NOBODY  # The keeper plays an entry that has no player.
    skipped: bool = False


class Order(View, frozen=True):
    """The whole state is also the view, since none of it is secret."""

    keeper: int
    passed_at: float  # When the turn last passed, or else when the order began.
    lowest_first: bool = False
    entries: tuple[OrderEntry, ...] = ()
    up: int = 0  # The number of the entry whose turn it is. It is 0 before the first turn.
    round: int = 0
    step: int = 0  # It counts each passing of the turn, backwards too.
    numbered: int = 0  # The highest number that an entry has had.
    additions: int = 0  # How often the keeper has added others.
    # When each person was mentioned, if that was a moment ago.
    called_at: dict[int, float] = field(default_factory=dict)
    began_at: float = 0.0
    kept_out: tuple[str, ...] = ()  # Each person's `code_for`, which outlasts erasing their data.
    away: tuple[int, ...] = ()  # These can no longer post in the channel.
    over: bool = False

    @property
    def current(self) -> OrderEntry | None:
        return self.entry(self.up)

    @property
    def anyone_takes_turns(self) -> bool:
        return any(map(self.takes_turns, self.entries))

    def entry(self, number: int) -> OrderEntry | None:
        return next((entry for entry in self.entries if entry.number == number), None)

    def code_for(self, user: int) -> str:
        return lasting_code(self.began_at, user)

    def entry_of(self, user: int) -> OrderEntry | None:
        return next((entry for entry in self.entries if entry.player == user), None)

    def is_abandoned(self, now: float) -> bool:
        return self.keeper in self.away or now - self.passed_at >= ABANDONED_AFTER

    def takes_turns(self, entry: OrderEntry) -> bool:
        return not entry.skipped and (entry.player or self.keeper) not in self.away


class Turn(View, frozen=True):
    """What the order waits for."""

    step: int
    round: int
    name: Words


class Call(View, frozen=True):
    """The mention of whoever is up."""

    who: int
    turn: Turn


class JoinOrder(Move, frozen=True):
    entrant: Entrant


class AddOthers(Move, frozen=True):
    additions: int
    entrants: tuple[Entrant, ...]


class PassTurn(Move, frozen=True):
    step: int
    back: bool = False


class MoveEntry(Move, frozen=True):
    entry: int
    place: int  # From 0.


class SkipEntry(Move, frozen=True):
    entry: int
    skipped: bool


class RemoveEntry(Move, frozen=True):
    entry: int
    keep_out: bool = False


class LeaveOrder(Move, frozen=True):
    pass


class EndOrder(Move, frozen=True):
    pass


class SetAway(Move, frozen=True):
    who: int
    away: bool


class ExpelFromOrder(Move, frozen=True):
    who: int


EntryMove = MoveEntry | SkipEntry | RemoveEntry
AnyMove = (
    JoinOrder | AddOthers | PassTurn | EntryMove | LeaveOrder | EndOrder | SetAway | ExpelFromOrder
)


class OrderUpdate(Update[Order, Event]):
    def keeper_only(self) -> None:
        if self.ctx.actor != self.state.keeper and not self.ctx.admin:
            raise Refusal("Only whoever keeps this turn order can do that.")

    def entry(self, number: int) -> OrderEntry:
        if entry := self.state.entry(number):
            return entry
        raise Stale("They are no longer in the turn order.")

    def others_than(self, entry: OrderEntry) -> list[OrderEntry]:
        return [other for other in self.state.entries if other is not entry]

    def enter(self, entrant: Entrant, player: int = NOBODY) -> None:
        """Put them before the first entry that they beat. A tie goes to whoever came first."""
        order, score = self.state, entrant.score
        if len(order.entries) >= MOST_ENTRIES:
            raise Refusal("A turn order holds at most {limit}.", limit=MOST_ENTRIES)
        name = self.ctx.words(entrant.name, Phrase("A name"), optional=player != NOBODY)

        def beats(other: OrderEntry) -> bool:
            if score is None or other.score is None:
                return score is not None
            return score < other.score if order.lowest_first else score > other.score

        entries = list(order.entries)
        place = next((at for at, other in enumerate(entries) if beats(other)), len(entries))
        entries.insert(place, OrderEntry(order.numbered + 1, name, score, entrant.rolled, player))
        self.set(entries=tuple(entries), numbered=order.numbered + 1)

    def take_out(self, entry: OrderEntry) -> None:
        if entry is self.state.current:
            self.pass_turn(without=entry)
        self.set(entries=tuple(self.others_than(entry)))

    def keep_out(self, user: int) -> None:
        self.set(kept_out=(*self.state.kept_out, self.state.code_for(user)))

    def pass_turn(self, *, back: bool = False, without: OrderEntry | None = None) -> None:
        """Go to the nearest entry that takes turns. If there is none, nobody is up."""
        order, way = self.state, -1 if back else 1
        count = len(order.entries)
        start = order.entries.index(order.current) if order.current else count - 1
        self.set(up=0, step=order.step + 1, passed_at=self.ctx.now)
        for distance in range(1, count + 1):
            laps, place = divmod(start + way * distance, count)
            entry = order.entries[place]
            if order.takes_turns(entry) and entry is not without:
                self.set(up=entry.number if order.round + laps else 0, round=order.round + laps)
                return

    def call(self) -> None:
        """Mention whoever is up. One who was mentioned a moment ago gets the usual notice later."""
        now = self.ctx.now
        lately = {who: at for who, at in self.state.called_at.items() if now - at < CALL_EVERY}
        for wait in waits(self.state):
            if wait.who not in (self.ctx.actor, *lately) and isinstance(wait.what, Turn):
                self.answer = wait.told_by
                self.post(_call_key(self.state), Call(wait.who, wait.what))
                self.set(called_at=lately | {wait.who: now})


def begin(ctx: Context, *, lowest_first: bool = False) -> Outcome[Order]:
    return Outcome(Order(ctx.actor, ctx.now, lowest_first, began_at=ctx.now), answer=BOARD)


def play(order: Order, move: AnyMove, ctx: Context) -> Outcome[Order]:
    if order.over:
        raise Stale("This turn order has ended. /track turns starts another.")
    update = OrderUpdate(order, ctx)
    _MOVES.apply(update, move)
    if update.state.step != order.step:
        update.call()
    return update.outcome()


def check_may_join(order: Order, user: int) -> None:
    if order.code_for(user) in order.kept_out:
        raise Refusal("You were removed from this turn order, and can't join it again.")
    if order.entry_of(user):
        raise Stale("You are in this turn order already.")


def _join(update: OrderUpdate, move: JoinOrder) -> None:
    check_may_join(update.state, update.ctx.actor)
    update.enter(move.entrant, update.ctx.actor)


def _add(update: OrderUpdate, move: AddOthers) -> None:
    update.keeper_only()
    if move.additions != update.state.additions:
        raise Stale("Others have been added since you opened that form, so I added nobody.")
    for entrant in move.entrants:
        update.enter(entrant)
    update.set(additions=move.additions + 1)


def _pass_turn(update: OrderUpdate, move: PassTurn) -> None:
    order, current = update.state, update.state.current
    if move.step != order.step:
        raise Stale("That turn has passed already.")
    if move.back:
        update.keeper_only()
        if current is None:
            raise Stale("There is no turn to go back to.")
    elif not (update.ctx.admin or update.ctx.actor in (order.keeper, *waited_for(waits(order)))):
        raise Refusal("Only whoever is up, or keeps this turn order, can pass the turn.")
    if not order.anyone_takes_turns:
        raise Refusal("Nobody is there to take a turn. Press Join, or add others.")
    update.pass_turn(back=move.back)


def _move(update: OrderUpdate, move: MoveEntry) -> None:
    update.keeper_only()
    entry = update.entry(move.entry)
    entries = update.others_than(entry)
    entries.insert(min(max(move.place, 0), len(entries)), entry)
    update.set(entries=tuple(entries))


def _skip(update: OrderUpdate, move: SkipEntry) -> None:
    update.keeper_only()
    entry = update.entry(move.entry)
    changed = replace(entry, skipped=move.skipped)
    update.set(entries=tuple(changed if one is entry else one for one in update.state.entries))
    if move.skipped and entry.number == update.state.up:
        update.pass_turn()


def _remove(update: OrderUpdate, move: RemoveEntry) -> None:
    update.keeper_only()
    entry = update.entry(move.entry)
    update.take_out(entry)
    if move.keep_out and entry.player not in (NOBODY, update.state.keeper):
        update.keep_out(entry.player)


def _leave(update: OrderUpdate, move: LeaveOrder) -> None:
    _part_with(update, update.ctx.actor)


def _expel(update: OrderUpdate, move: ExpelFromOrder) -> None:
    update.bot_only()
    _part_with(update, move.who)
    update.keep_out(move.who)


def _set_away(update: OrderUpdate, move: SetAway) -> None:
    update.bot_only()
    others = tuple(who for who in update.state.away if who != move.who)
    update.set(away=(*others, move.who) if move.away else others)
    if (entry := update.state.current) and not update.state.takes_turns(entry):
        update.pass_turn()


def _part_with(update: OrderUpdate, who: int) -> None:
    """If the keeper goes, the first player in the order takes over. With none, it ends."""
    if entry := update.state.entry_of(who):
        update.take_out(entry)
    if who == update.state.keeper:
        heir = next((one.player for one in update.state.entries if one.player > NOBODY), None)
        update.set(keeper=heir or who, over=heir is None)


def _end(update: OrderUpdate, move: EndOrder) -> None:
    if not update.ctx.by_bot and not update.state.is_abandoned(update.ctx.now):
        update.keeper_only()
    update.set(over=True)


_MOVES = Moves(
    [
        rule(JoinOrder, _join),
        rule(AddOthers, _add),
        rule(PassTurn, _pass_turn),
        rule(MoveEntry, _move),
        rule(SkipEntry, _skip),
        rule(RemoveEntry, _remove),
        rule(LeaveOrder, _leave),
        rule(EndOrder, _end),
        rule(SetAway, _set_away),
        rule(ExpelFromOrder, _expel),
    ]
)


def _call_key(order: Order) -> str:
    return f"call/{order.step}"


def waits(order: Order) -> Iterator[Wait]:
    if (entry := order.current) and not order.over:
        turn = Turn(order.step, order.round, entry.name)
        yield Wait(entry.player or order.keeper, turn, told_by=_call_key(order))


def standing(order: Order) -> Standing:
    people = dict.fromkeys([order.keeper, *(entry.player for entry in order.entries)])
    players = tuple(who for who in people if who > NOBODY)
    return Standing(
        players, waited_for(waits(order)), finished=order.over, open=True, away=order.away
    )


RULES: Rules[Order, AnyMove] = Rules(
    kind="turns",
    name=Phrase("Turn order"),
    state=Order,
    events=Event,
    views=Order | Turn | Call,
    play=play,
    standing=standing,
    view=lambda order, viewer: order,
    posts=lambda order: [Post(BOARD, order)],
    waits=waits,
    leave=LeaveOrder(),
    gone=lambda user: SetAway(user, away=True),
    back=lambda user: SetAway(user, away=False),
    end=EndOrder(),
    remove=ExpelFromOrder,
    one_per_channel=True,
)
