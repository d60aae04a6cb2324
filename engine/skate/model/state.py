"""All that is true of a duel now. Screens never see this: see `views`."""

from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from engine.cards.playing import Card
from engine.skate.model.pack import PackIndex, Scape
from engine.skate.model.piles import Piles
from engine.skate.model.terms import (
    ActionResult,
    Disclosures,
    Draft,
    Ending,
    Halt,
    Lesson,
    Look,
    Options,
    Page,
    Passage,
    Persona,
)
from engine.words import NOBODY, Words

SEATS = (0, 1)


class Lucidity(Struct, frozen=True, omit_defaults=True):
    """An Alter's turn, from the draw on."""

    result: ActionResult
    roll: int
    prompts: tuple[Card, ...]
    swapped: tuple[Card, ...] = ()
    look: Look | None = None
    lost: tuple[Card, ...] = ()
    gained: tuple[Card, ...] = ()  # those that the hand had room for
    page: Page | None = None  # what was sealed; None until then
    draft: Draft = Draft()  # once sealed, it is kept only to follow edits of its DMs
    established: Words | None = None  # what this turn's Progress established
    drawn_at: float = 0  # DMs from before this are no part of the entry
    replaced: bool = False  # a new limit has replaced one of `prompts`

    @property
    def written(self) -> Page:
        return self.page or self.draft.page

    @property
    def passages(self) -> tuple[Passage, ...]:
        """What is written, sealed or not."""
        entry = self.written.entry
        return self.draft.passages or ((Passage(entry),) if entry else ())


class Alter(Struct, frozen=True, omit_defaults=True):
    player: int
    home: Scape
    made: Persona | None = None  # None until the player accepts
    piles: Piles = Piles()
    wakefulness: int = 0
    scries: int = 0
    news: Disclosures = Disclosures()
    found: Page | None = None  # what the other Alter left last turn
    lucidity: Lucidity | None = None
    established: tuple[Words, ...] = ()  # by the latest Progress turns, oldest first
    said: tuple[int, ...] = ()  # checksums of the lines that the practice opponent has written
    said_before: tuple[int, ...] = ()  # and those of its earlier duels with this person, in order
    last_entry: int = 0  # the step of their latest entry
    has_epilogue: bool = False
    has_unsealed: bool = False  # the duel ended on a draft of theirs

    @property
    def persona(self) -> Persona:
        assert self.made is not None, "turns begin only when both Alters are made"
        return self.made

    @property
    def sealed(self) -> bool:
        return self.lucidity is not None and self.lucidity.page is not None

    @property
    def is_bot(self) -> bool:
        return self.player == NOBODY


class Duel(Struct, frozen=True, omit_defaults=True):
    alters: tuple[Alter, Alter]  # the inviter first
    options: Options
    pack: PackIndex
    seed_hash: str
    step: int = 0  # 0 until both accept; never goes back
    turn: int = 0  # goes back to 1 after a tie
    ties: int = 0
    ending: Ending | None = None
    answered: tuple[tuple[Scape, Card], ...] = ()  # the prompts of finished turns
    front: int | None = None  # on one account, the seat whose turn is on the screen
    title: Words | None = None  # of the keepsake

    open_invitation: bool = False  # until the inviter picks a volunteer, seat 1 is NOBODY's
    volunteers: tuple[int, ...] = ()
    turned_down: tuple[int, ...] = ()
    swap_asked: bool = False  # the invitee would rather trade Homescapes
    invitee_spoke: bool = False  # The invitee has proposed a trade, so they may get DMs.

    due_at: float | None = None
    overdue: bool = False
    halt: Halt | None = None
    draw_offer: int | None = None  # the seat that made it
    # The seats that want to go on after a halt, or to share the journals after the end.
    agreed: tuple[int, ...] = ()
    erased: int | None = None  # the seat of someone who left to erase their data
    away: tuple[int, ...] = ()  # the seats of those who may no longer post in the duel's channel
    notices: int = 0  # how many public ones there have been, to give each a key of its own
    pause_notice: int = 0  # the number of the notice that says "paused"

    for_open_play: tuple[int, ...] = ()  # the seats that want to play in the open
    thread: int = 0  # where open play goes
    played_openly: dict[int, int] = {}  # each step whose entries went there, and its turn

    taught: tuple[Lesson, ...] = ()
    lessons: tuple[Lesson, ...] = ()  # for the learner's present screen

    @property
    def at_home(self) -> bool:
        return self.turn % 2 == 1

    @property
    def running(self) -> bool:
        return self.step > 0 and self.ending is None

    @property
    def shared(self) -> bool:
        """Whether anyone may read the journals."""
        return self.ending is not None and self.all_agree

    @property
    def in_the_open(self) -> bool:
        return len(self.for_open_play) == len(SEATS)

    @property
    def epilogues_are_public(self) -> bool:
        return self.shared or self.in_the_open

    @property
    def vacant(self) -> bool:
        return self.open_invitation and self.alters[1].player == NOBODY

    @property
    def first_volunteer(self) -> int:
        return next((user for user in self.volunteers if user > NOBODY), NOBODY)

    @property
    def people(self) -> tuple[int, ...]:
        """The seats that a person has."""
        return SEATS[:1] if self.alters[1].player == NOBODY else SEATS

    @property
    def one_account(self) -> bool:
        return self.alters[0].player == self.alters[1].player

    @property
    def hands_over(self) -> bool:
        """Whether two Alters share one screen, and keep their secrets from each other."""
        return self.one_account and not self.options.open_secrets

    @property
    def messaged(self) -> tuple[int, ...]:
        """The seats whose turns come as DMs. Two on one account share the first one's."""
        if self.one_account:
            return SEATS[:1] if self.erased is None else ()
        return tuple(seat for seat in self.people if self.options.by_dm and seat != self.erased)

    @property
    def all_agree(self) -> bool:
        return len(self.agreed) == len(self.people)

    @property
    def topics(self) -> tuple[Words, ...]:
        """The joint list of content tags that are off limits, in an order that names nobody."""
        return tuple(sorted({t for one in self.alters if one.made for t in one.made.topics}))

    @property
    def off_limits(self) -> tuple[Words, ...]:
        """`topics`, then what the players added in their own words."""
        typed = sorted(one.made.limits for one in self.alters if one.made and one.made.limits)
        return (*self.topics, *typed)

    def has_chosen_to_play(self, seat: int) -> bool:
        """An invitee who has done nothing yet is mentioned once, and gets no DM."""
        made = self.alters[seat].made is not None
        return seat == 0 or made or self.open_invitation or self.invitee_spoke

    def seats_of(self, user: int) -> tuple[int, ...]:
        return tuple(seat for seat in self.people if self.alters[seat].player == user)

    def seat_of(self, user: int) -> int | None:
        """This person's seat. If they hold both, the one in front, or else the first."""
        seats = self.seats_of(user)
        return self.front if self.front in seats else next(iter(seats), None)

    def named(self, seat: int) -> int | None:
        """The seat to put in a button or a move. It is None unless one account holds both."""
        return seat if self.one_account else None

    def scape_of(self, seat: int, turn: int | None = None) -> Scape:
        """Where this Alter is on that turn, or else now."""
        home = self.alters[seat].home
        return home if (turn or self.turn) % 2 else home.other

    def changing(self, seat: int, **changes: object) -> Self:
        """This duel with one Alter changed."""
        alter = replace(self.alters[seat], **changes)
        return replace(self, alters=(self.alters[0], alter) if seat else (alter, self.alters[1]))
