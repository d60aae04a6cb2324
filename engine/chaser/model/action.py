"""Challenges, checks and calls, and the place where each is played."""

from typing import Annotated

from msgspec import Meta

from engine.chaser.model.character import Tag
from engine.chaser.model.names import term
from engine.chaser.model.terms import (
    BLANK,
    MAX_CHALLENGE_TAGS,
    Boon,
    Count,
    Dice,
    Id,
    Level,
    Line,
    Name,
    Rating,
    Record,
    Soul,
    Stock,
    Successes,
    Track,
    Tracks,
)
from engine.game import Context

# A channel's id is stored as text, because erasing takes any number this large for an account.
Channel = Annotated[str, Meta(pattern=r"^([1-9][0-9]{0,18})?\Z")]


class Spot(Record, frozen=True):
    """The channel or thread that something belongs to. With none, it is the campaign's own."""

    channel: Channel = ""
    private: bool = False

    @classmethod
    def of(cls, ctx: Context) -> "Spot":
        return cls(str(ctx.channel or ""), ctx.in_private_thread)

    @property
    def id(self) -> int:
        return int(self.channel or 0)


class Challenge(Record, frozen=True):
    id: Id
    name: Name
    ratings: Tracks  # 0 where it has no such track
    tags: Annotated[tuple[Tag, ...], Meta(max_length=MAX_CHALLENGE_TAGS)] = ()
    damage: Tracks = Tracks()
    opened: bool = False  # somebody has acted against it
    acted: tuple[Id, ...] = ()  # in this round
    out: tuple[Id, ...] = ()  # the characters that it defeated
    round: Count = 1
    spot: Spot = Spot()
    cast: tuple[Id, ...] = ()  # in a private thread: who has acted there, or been called on to

    @property
    def left(self) -> Tracks:
        return self.ratings.less(self.damage)

    @property
    def tracks(self) -> tuple[Track, ...]:
        return self.ratings.above_zero

    @property
    def has_fallen(self) -> bool:
        return self.left.above_zero != self.tracks


class Throw(Record, frozen=True):
    """The first roll of a check, or a reroll."""

    dice: Dice  # as they lay afterwards
    thrown: tuple[bool, bool] = (True, True)
    tag: Tag | None = None
    by_gm: bool = False
    how: Line = BLANK
    real: bool = False  # typed in from dice on a real table
    roll: Count | None = None  # the counter of the bot's dice, which ties them to the seed


class CheckResult(Record, frozen=True):
    """What a check comes to. Damage is counted before any track stops at 0."""

    successes: Successes
    critical: bool = False
    dealt: Level = 0
    taken: Level = 0
    won: bool = False  # the Challenge falls
    fell: bool = False  # the character does
    one_shot: bool = False
    had: tuple[Level, Level] | None = None  # what each of the two had left on the track


class Check(Record, frozen=True):
    id: Id
    step: Id  # changes with the dice, so that a choice made on the old ones is stale
    character: Id
    soul: Soul | None  # an ally rolls against the Health of `track` instead
    strategy: Name  # blank if it is `stock`
    ratings: tuple[Rating, Rating]
    rolled_at: float
    throws: Annotated[tuple[Throw, ...], Meta(max_length=64)] = ()  # none while narrating
    action: Line = BLANK
    challenge: Id = 0
    against: Name = BLANK  # the Challenge's name, which outlasts it
    track: Track | None = None
    opening: bool = False  # the first action of its Challenge
    equal_succeeds: bool = False
    switched: bool = False  # the GM changed the Soul Skill
    boon: Boon | None = None
    stood: bool = False  # the GM let these dice stand
    accepted: bool = False  # The player has accepted, and it waits for the GM's grace to end.
    result: CheckResult | None = None  # once settled; it is kept only while an offer is open
    player_offer: bool = False
    gm_offer: bool = False
    stock: Stock | None = None
    held_at: float | None = None  # when the GM was last given more time
    spot: Spot = Spot()

    @property
    def strategy_name(self) -> str:
        return term(self.stock) if self.stock else self.strategy


class Occasion(Record, frozen=True):
    """The settled check that a *What happened?* line is about."""

    step: Id  # the move that settled it; after an undo, the check can settle another way
    check: Id
    name: Name  # of its character
    result: CheckResult


class Told(Record, frozen=True):
    """A copy of a *What happened?* line, for the recap."""

    message: str  # as in its `PassageAdded`, so that a strike of that passage finds this copy
    text: Line


class Highlight(Record, frozen=True):
    """A check that its session's recap tells of."""

    occasion: Occasion
    action: Line = BLANK
    against: Name = BLANK
    told: Told | None = None  # the latest line on what came of it


class Call(Record, frozen=True):
    """A check that the GM has called for. The player chooses whatever is None."""

    post: str  # the key of the message that called them
    checks: Count  # how many the character had made by then
    challenge: Id = 0
    strategy: int | None = None
    soul: Soul | None = None
    track: Track | None = None
    action: Line = BLANK
    spot: Spot = Spot()


class LastChoice(Record, frozen=True):
    """How a character made their latest check, for the next one's form to open with."""

    strategy: int | None = None
    soul: Soul | None = None
    challenge: Id = 0
    track: Track | None = None
