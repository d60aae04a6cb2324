"""The game's vocabulary: what the state, the events and the views are all made of."""

import zlib
from enum import StrEnum

from msgspec import Struct

from engine.cards.playing import Card, Suit, suit
from engine.game import Pace
from engine.skate.model.traits import NO_TRAIT, Trait
from engine.words import Words

AWAKE = 10  # the Wakefulness that ends a duel
BASE_LIMIT = 1
BREAK = "\n\n"  # between two passages of an entry
LONGEST_ENTRY = 12_000  # characters
SKILL_POINTS = 6
AWAKEN_CHOICES = (4, 3, 2)  # at home; Sabotage gets the rest of the points


class Action(StrEnum):
    WAKE_UP = "wake_up"
    HARM = "harm"
    PROGRESS = "progress"
    COPY = "copy"


class Skill(StrEnum):
    AWAKEN = "awaken"
    SABOTAGE = "sabotage"


class Critical(StrEnum):
    SUCCESS = "success"
    FAILURE = "failure"


class Level(StrEnum):
    """How hard the practice opponent tries."""

    GENTLE = "gentle"
    STRONG = "strong"


class Look(StrEnum):
    """After a Scry's ordinary failure, the Alter may pay to see its next card."""

    OFFERED = "offered"
    PAID = "paid"


class Halt(StrEnum):
    PAUSED = "paused"
    SHELVED = "shelved"
    DESERTED = "deserted"  # A player lost the right to post in the duel's channel.


class Finish(StrEnum):
    WOKE = "woke"
    CONCEDED = "conceded"
    CLAIMED = "claimed"
    DRAWN = "drawn"
    LEFT = "left"
    CALLED_OFF = "called off"  # before the first turn


class Closing(StrEnum):
    """How a duel ended for one Alter, which chooses the prompt for its epilogue."""

    WOKE = "woke"
    STAYED = "stayed"
    WAS_LET_GO = "was let go"
    LET_GO = "let go"
    TIRED_OF_WAITING = "tired of waiting"
    SLEPT_THROUGH = "slept through"
    TRUCE = "truce"
    UNFINISHED = "unfinished"


class Lesson(StrEnum):
    """A rule that a first-timer is taught in one line, when it first matters."""

    # On Arrival
    GOAL = "goal"
    HAND = "hand"
    AWAY = "away"
    COPY = "copy"
    HARM = "harm"
    SCRY = "scry"
    HARMED = "harmed"
    RISING_CR = "rising cr"
    # With a result
    TEST = "test"
    JOURNAL = "journal"
    LIMIT = "limit"
    FACE_CARD = "face card"
    CRITICAL = "critical"
    SUITS = "suits"
    DISCLOSURE = "disclosure"


class Options(Struct, frozen=True, omit_defaults=True):
    """What the two agree to by accepting."""

    pace: Pace = Pace.LIVE
    traits: bool = False
    copy_to_cr: bool = False  # the Copy modifier raises the CR instead of the Total
    deadline_hours: int | None = None  # to seal, once the other Alter has
    practice: Level | None = None  # the second Alter is the bot
    teach: bool = False
    by_dm: bool = True  # off for practice in a server, until its player writes by DM
    open_secrets: bool = False  # one writer plays both Alters, and sees both sides


class Persona(Struct, frozen=True, omit_defaults=True):
    """An Alter as its player made it. Only its name, pronouns and description are public."""

    name: Words
    pronouns: Words  # Only Alters from earlier releases have these apart from `about`.
    awaken: int  # at home
    sabotage: int
    topics: tuple[Words, ...] = ()  # content tags that are off limits
    limits: Words | None = None  # more of them, in the player's words
    trait: Trait = NO_TRAIT
    about: Words | None = None


class Terms(Struct, frozen=True, omit_defaults=True):
    """Every number of a test but its dice."""

    wakefulness: int
    value: int  # of the card
    skill: Skill
    rating: int  # that skill's value in this Sleepscape
    limit: int  # the Effect Limit, before a critical
    scry: int = 0
    copy_to_total: int = 0
    copy_to_cr: int = 0
    trait: int = 0

    @property
    def cr(self) -> int:
        return self.wakefulness + self.value + self.scry + self.copy_to_cr

    @property
    def bonus(self) -> int:
        """What is added to the dice."""
        return self.rating + self.copy_to_total + self.trait


class ActionResult(Struct, frozen=True, omit_defaults=True):
    """One Alter's test."""

    action: Action
    scried: bool
    cards: tuple[Card, ...]  # the last one set the CR; one before it is a face card set aside
    dice: tuple[int, ...]
    terms: Terms
    success: bool
    critical: Critical | None
    effect: int  # Wakefulness gained or Harm dealt; 0 for Progress and Copy

    @property
    def cr(self) -> int:
        return self.terms.cr

    @property
    def total(self) -> int:
        return sum(self.dice) + self.terms.bonus

    @property
    def level(self) -> int:
        """The Level of Success. It is 0 or less if the Total didn't beat the CR."""
        return self.total - self.cr

    @property
    def limit(self) -> int:
        """The Effect Limit, which a critical raises."""
        return self.terms.limit + bool(self.critical)

    @property
    def gives_card(self) -> bool:
        """Whether it is Progress on a Diamond, which gives the other Alter a card."""
        is_diamond = suit(self.cards[-1]) is Suit.DIAMONDS
        return self.action is Action.PROGRESS and self.success and is_diamond


class Copied(Struct, frozen=True, omit_defaults=True):
    """What a Copy learnt of the other Alter's turn, and what came of it."""

    worked: bool
    action: Action
    success: bool
    effect: int
    wakefulness: int  # the change that the copier is due; Wakefulness itself stops at 0
    harm: int = 0


class Disclosures(Struct, frozen=True, omit_defaults=True):
    """What an Alter is told on Arrival. These are the only disclosures."""

    used_copy: bool = False
    harm: int | None = None  # as dealt; 0 is a miss
    lost: tuple[Card, ...] = ()
    gift: Card | None = None  # the other Alter made Progress on a Diamond
    copied: Copied | None = None  # one's own Copy
    their_card: Card | None = None  # the other Alter's next
    # What the other Alter's Trait gives away:
    action: Action | None = None
    scried: bool | None = None
    held: int | None = None
    wakefulness: int | None = None

    restarted: bool = False


class Page(Struct, frozen=True, omit_defaults=True):
    """What an Alter wrote in a turn. No entry means that it was said aloud."""

    entry: Words | None = None
    response: Words | None = None  # the Response Prompt
    cut: bool = False  # only the start of the entry, which is all that release 1.0.0 kept here
    edited: bool = False  # after its turn was over


class Passage(Struct, frozen=True, omit_defaults=True):
    text: Words
    message: int = 0  # the DM that it is, whose edits it follows; 0 if it came from the form


class Draft(Struct, frozen=True, omit_defaults=True):
    """An entry as it is being written."""

    passages: tuple[Passage, ...] = ()
    response: Words | None = None

    @property
    def page(self) -> Page:
        texts = [passage.text for passage in self.passages]
        return Page(Words(BREAK.join(texts), texts[0].by) if texts else None, self.response)

    @property
    def checksum(self) -> int:
        """*Seal* carries this, so that it seals only the draft that was shown with it."""
        return zlib.crc32((self.page.entry or "").encode())

    def has(self, message: int) -> bool:
        return message != 0 and any(passage.message == message for passage in self.passages)


class Ending(Struct, frozen=True, omit_defaults=True):
    how: Finish
    winner: int | None  # a seat: 0 or 1
    seed: str
    mix: str | None
    by: int | None = None  # the seat whose move ended it early

    def closing(self, seat: int) -> Closing:
        won, lost = _CLOSINGS.get(self.how, (Closing.UNFINISHED, Closing.UNFINISHED))
        return won if seat == self.winner else lost


_CLOSINGS = {
    Finish.WOKE: (Closing.WOKE, Closing.STAYED),
    Finish.CONCEDED: (Closing.WAS_LET_GO, Closing.LET_GO),
    Finish.CLAIMED: (Closing.TIRED_OF_WAITING, Closing.SLEPT_THROUGH),
    Finish.DRAWN: (Closing.TRUCE, Closing.TRUCE),
}
