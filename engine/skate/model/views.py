"""What each reader may know, built field by field so that a new field is secret by default."""

from collections.abc import Iterator
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from engine.cards.playing import DECK, Card
from engine.game import Pace, Post, View, Worth
from engine.skate.model.events import Entry
from engine.skate.model.pack import Scape
from engine.skate.model.state import Alter, Duel, Lucidity
from engine.skate.model.terms import (
    Action,
    ActionResult,
    Disclosures,
    Ending,
    Halt,
    Lesson,
    Options,
    Page,
)
from engine.skate.model.traits import NO_TRAIT, Trait
from engine.words import NOBODY, Words

BOARD = "board"


class Seat(Struct, frozen=True, omit_defaults=True):
    player: int
    home: Scape
    name: Words | None = None  # None until the player accepts
    pronouns: Words | None = None
    sealed: bool = False
    wakefulness: int | None = None  # once the duel is over
    about: Words | None = None


class BoardView(View, frozen=True):
    """What the channel sees."""

    seats: tuple[Seat, ...]
    options: Options
    pack: str  # its digest
    seed_hash: str
    step: int = 0
    turn: int = 0
    ties: int = 0
    due_at: float | None = None
    overdue: bool = False
    halt: Halt | None = None
    resuming: int = 0  # how many want to go on after the halt
    shared: bool = False
    ending: Ending | None = None
    open_invitation: bool = False
    volunteer: int = NOBODY  # the first who waits for the inviter's answer
    swap_asked: bool = False
    thread: int = 0  # while it is played in the open

    @property
    def one_account(self) -> bool:
        return self.seats[0].player == self.seats[1].player


class OtherSide(Struct, frozen=True, omit_defaults=True):
    """The other Alter's numbers, in a duel with open secrets."""

    wakefulness: int
    hand: tuple[Card, ...]
    result: ActionResult | None  # of this turn, once drawn


class AlterView(View, frozen=True):
    """What one Alter knows of a turn."""

    step: int
    turn: int
    name: Words
    other: Words
    scape: Scape
    at_home: bool
    options: Options
    pack: str  # its digest
    awaken: int  # as it is this turn: away from home, the two skills swap
    sabotage: int
    wakefulness: int = 0
    scries: int = 0  # made so far, this turn's included
    trait: Trait = NO_TRAIT
    hand: tuple[Card, ...] = ()
    discards: tuple[Card, ...] = ()
    removed: tuple[Card, ...] = ()
    next_card: Card | None = None
    news: Disclosures = Disclosures()
    found: Page | None = None
    lucidity: Lucidity | None = None  # None until the draw
    off_limits: tuple[Words, ...] = ()
    halt: Halt | None = None
    lessons: tuple[Lesson, ...] = ()
    about_other: Words | None = None  # on the first turn
    established: tuple[Words, ...] = ()
    over: bool = False  # the turn has ended, and this is how its message is left
    seat: int | None = None  # only on one account, where each button must name it
    other_side: OtherSide | None = None

    @property
    def deck(self) -> tuple[Card, ...]:
        """The cards left in the deck, which anyone can count. Their order here means nothing."""
        gone = {*self.hand, *self.discards, *self.removed}
        return tuple(card for card in DECK if card not in gone)

    @property
    def scry_modifier(self) -> int:
        """What the next Scry would add to the CR."""
        return max(0, self.scries // 2 + 1 - self.trait.scry_discount)

    @property
    def actions(self) -> tuple[Action, ...]:
        """The legal ones, each with or without a Scry."""
        if self.lucidity is not None or self.halt is not None:
            return ()
        local = Action.PROGRESS if self.at_home else Action.COPY
        if self.wakefulness < self.trait.harm_cost:
            return (Action.WAKE_UP, local)
        return (Action.WAKE_UP, local, Action.HARM)

    @property
    def discloses(self) -> Action | None:
        """This turn's action, if the rules will tell the other Alter of it."""
        if self.lucidity is None:
            return None
        result = self.lucidity.result
        told = result.action in (Action.HARM, Action.COPY) or result.gives_card
        return result.action if told else None


class HandOverView(View, frozen=True):
    """What two Alters on one account see between their turns: no more than a channel would."""

    board: BoardView
    over: bool = False


class EndView(View, frozen=True):
    """An Alter's last message."""

    board: BoardView
    seat: int
    news: Disclosures = Disclosures()
    found: Page | None = None
    epilogues: tuple[int, ...] = ()  # the seats that have written theirs
    sharing: tuple[int, ...] = ()  # the seats that have agreed to share the journals
    has_unsealed: bool = False  # the duel ended on a draft of the reader's
    title: Words | None = None


class EntryView(View, frozen=True):
    """An entry of a duel that is played in the open."""

    entry: Entry


class Occasion(StrEnum):
    """What a player, or the channel, can be told of."""

    # What a duel waits for
    INVITED = "invited"
    ALTER_DUE = "alter due"
    VOLUNTEERED = "volunteered"
    SWAP_ASKED = "swap asked"
    TURN = "turn"
    TURN_BY_DEADLINE = "turn by deadline"
    RESUME_ASKED = "resume asked"
    # What has happened
    CHOSEN = "chosen"
    TURNED_DOWN = "turned down"
    SWAPPED = "swapped"
    NOT_SWAPPED = "not swapped"
    LIMITS_CHANGED = "limits changed"
    DRAW_WITHDRAWN = "draw withdrawn"
    OPEN_ASKED = "open asked"
    OPENED = "opened"
    CLOSED = "closed"
    ENDED = "ended"
    EPILOGUE = "epilogue"
    OVERDUE = "overdue"
    DRAW_OFFERED = "draw offered"
    DRAW_DECLINED = "draw declined"
    PAUSED = "paused"
    SHELVED = "shelved"
    DESERTED = "deserted"
    RETURNED = "returned"
    RESUMED = "resumed"
    SHARE_ASKED = "share asked"
    SHARED = "shared"
    # Only in posts that release 1.0.0 made
    REMINDER = "reminder"
    NUDGE = "nudge"


class Reason(View, frozen=True):
    """Why a player is told of the duel: what it waits for, or a piece of news."""

    notice: Occasion
    other: int  # the other player
    name: Words | None = None  # of their Alter, once the duel has begun
    step: int = 0
    turn: int = 0
    due_at: float | None = None
    ending: Ending | None = None
    seat: int = 0  # the reader's; set only with `ending`
    own_name: Words | None = None  # the reader's Alter; set only with `ending`


class TurnsDue(View, frozen=True):
    """What a duel on one account waits for: these Alters' turns."""

    step: int
    turn: int
    names: tuple[Words, ...]
    due_at: float | None = None


class NoticeView(View, frozen=True):
    """A public message about the duel. Release 1.0.0 also sent them to the player in `seat`."""

    notice: Occasion
    board: BoardView
    seat: int


ShownView = BoardView | AlterView | HandOverView | EndView | EntryView | NoticeView
DuelView = ShownView | Reason | TurnsDue


def board_view(duel: Duel) -> BoardView:
    seats = tuple(
        Seat(
            alter.player,
            alter.home,
            alter.made.name if alter.made else None,
            alter.made.pronouns if alter.made else None,
            alter.sealed,
            alter.wakefulness if duel.ending else None,
            alter.made.about if alter.made else None,
        )
        for alter in duel.alters
    )
    return BoardView(
        seats,
        duel.options,
        duel.pack.digest,
        duel.seed_hash,
        step=duel.step,
        turn=duel.turn,
        ties=duel.ties,
        due_at=duel.due_at,
        overdue=duel.overdue,
        halt=duel.halt,
        resuming=len(duel.agreed) if duel.halt else 0,
        shared=duel.shared,
        ending=duel.ending,
        open_invitation=duel.open_invitation,
        volunteer=duel.first_volunteer,
        swap_asked=duel.swap_asked,
        thread=duel.thread if duel.in_the_open else 0,
    )


def alter_view(duel: Duel, seat: int) -> AlterView:
    """The other Alter's secret moves must change no field, or the DM's edit would betray them."""
    alter = duel.alters[seat]
    persona, piles, at_home = alter.persona, alter.piles, duel.at_home
    other = duel.alters[1 - seat].persona
    return AlterView(
        step=duel.step,
        turn=duel.turn,
        name=persona.name,
        other=other.name,
        scape=duel.scape_of(seat),
        at_home=at_home,
        options=duel.options,
        pack=duel.pack.digest,
        awaken=persona.awaken if at_home else persona.sabotage,
        sabotage=persona.sabotage if at_home else persona.awaken,
        wakefulness=alter.wakefulness,
        scries=alter.scries,
        trait=persona.trait,
        hand=piles.hand,
        discards=piles.discards,
        removed=piles.removed,
        next_card=piles.next_card,
        news=alter.news,
        found=alter.found,
        lucidity=alter.lucidity,
        off_limits=duel.off_limits,
        halt=duel.halt,
        lessons=() if alter.is_bot else duel.lessons,
        about_other=other.about if duel.step == 1 else None,
        established=alter.established,
        seat=duel.named(seat),
        other_side=_side(duel.alters[1 - seat]) if duel.options.open_secrets else None,
    )


def _side(alter: Alter) -> OtherSide:
    result = alter.lucidity.result if alter.lucidity else None
    return OtherSide(alter.wakefulness, alter.piles.hand, result)


def turn_view(duel: Duel, seat: int, *, over: bool = False) -> AlterView | HandOverView:
    """What a turn's message shows. On one account, that is whichever Alter is in front."""
    if not duel.one_account:
        return replace(alter_view(duel, seat), over=over)
    if over or duel.front is None:
        return HandOverView(board_view(duel), over)
    return alter_view(duel, duel.front)


def end_view(duel: Duel, seat: int) -> EndView:
    alter = duel.alters[seat]
    epilogues = tuple(n for n, one in enumerate(duel.alters) if one.has_epilogue)
    table = board_view(duel)
    return EndView(
        table, seat, alter.news, alter.found, epilogues, duel.agreed, alter.has_unsealed, duel.title
    )


def reason(duel: Duel, seat: int, notice: Occasion) -> Reason:
    other = duel.alters[1 - seat]
    name = other.persona.name if duel.step else None
    if notice is Occasion.ENDED:
        assert duel.ending is not None
        ending = replace(duel.ending, seed="", mix=None)  # a notice may go to the channel
        own = duel.alters[seat].persona.name if duel.step else None
        return Reason(notice, other.player, name, duel.step, 0, None, ending, seat, own)
    if notice in (Occasion.TURN, Occasion.TURN_BY_DEADLINE, Occasion.OVERDUE):
        return Reason(notice, other.player, name, duel.step, duel.turn, duel.due_at)
    return Reason(notice, other.player, name)


def view(duel: Duel, user: int) -> BoardView | AlterView | EndView:
    seat = duel.seat_of(user)
    if seat is None or duel.step == 0:
        return board_view(duel)
    return end_view(duel, seat) if duel.ending else alter_view(duel, seat)


def turn_key(duel: Duel, seat: int) -> str:
    return f"turn/{duel.step}/{0 if duel.one_account else seat}"


def turn_post(duel: Duel, seat: int, *, over: bool = False) -> Post:
    return Post(turn_key(duel, seat), turn_view(duel, seat, over=over), duel.alters[seat].player)


def end_key(duel: Duel, seat: int) -> str:
    return f"end/{0 if duel.one_account else seat}"


def end_posts(duel: Duel) -> dict[int, Post]:
    """Each player's last DM, by seat. There are none before the end."""
    seats = duel.messaged if duel.ending and duel.step else ()
    return {n: Post(end_key(duel, n), end_view(duel, n), duel.alters[n].player) for n in seats}


def notice_post(duel: Duel, number: int, notice: Occasion, thread: int = 0) -> Post:
    return Post(f"notice/{number}", NoticeView(notice, board_view(duel), 0), thread=thread)


def posts(duel: Duel) -> Iterator[Post]:
    yield Post(BOARD, board_view(duel))
    if duel.pause_notice:
        yield notice_post(duel, duel.pause_notice, Occasion.PAUSED)
    if duel.running:
        for seat in duel.messaged:
            yield turn_post(duel, seat)
    yield from end_posts(duel).values()


def worth(before: View | None, after: View) -> Worth:
    """At a live table, the board's edit for a first seal can wait, as the next turn is near."""
    if not (isinstance(before, BoardView) and isinstance(after, BoardView) and after.step):
        return Worth.NEWS
    only_a_seal = replace(before, seats=after.seats) == after
    return Worth.PASSING if only_a_seal and after.options.pace is Pace.LIVE else Worth.NEWS
