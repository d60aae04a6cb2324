"""The game's vocabulary and its limits.

`Id`s name things in one campaign and are never reused. `User`s are Discord accounts.
"""

from enum import StrEnum
from itertools import compress
from typing import Annotated, Any, Self

from msgspec import Meta, Struct
from msgspec.structs import astuple, replace

from engine.chaser.model.marks import Highest, Longest
from engine.words import ENTRY, LINE, NAME, Words

MAX_PLAYERS = 10
MAX_ALLIES = 10
MAX_CHARACTERS = MAX_PLAYERS + MAX_ALLIES  # with those that an import left unclaimed
MAX_TAGS = 50
MAX_CHALLENGE_TAGS = 25
MAX_CHALLENGES = 25
MAX_OFFERS = 10  # past misses that the GM may still give a Tag for
MAX_STRATEGIES = 10
MAX_RELATIONSHIPS = 20
MAX_BELONGINGS = 10
MAX_PITCHES = 25
MAX_LINKS = 10
MAX_KEPT_OUT = 200
MAX_LIMITS = 50
MAX_MILESTONES = 50
MAX_PEOPLE = MAX_CHARACTERS + 2  # with the GM and the co-GM
MAX_RATING = 10
LONGEST_VOTE = 7 * 24 * 3600
DEAREST = 10**15  # cents

Id = Annotated[int, Meta(ge=0, le=2**40)]
# It is negative once they erase their data.
User = Annotated[int, Meta(ge=-(2**63), le=2**63 - 1), Highest(2**63 - 1)]
Count = Annotated[int, Meta(ge=0, le=2**53)]
Cents = Annotated[Count, Highest(DEAREST)]
Rating = Annotated[int, Meta(ge=1, le=MAX_RATING)]
Level = Annotated[int, Meta(ge=0, le=MAX_RATING)]
Successes = Annotated[int, Meta(ge=0, le=2)]
Dice = tuple[Rating, Rating]  # the Soul die, then the Strategy die

# Every text in a campaign or its history is one of these, and its rule applies the same limit.
Name = Annotated[Words, Longest(NAME)]
Line = Annotated[Words, Longest(LINE)]
Prose = Annotated[Words, Longest(ENTRY)]

BLANK = Words("")


class Record(Struct, frozen=True, omit_defaults=True):
    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)


class Track(StrEnum):
    MIND = "mind"
    BODY = "body"
    SPIRIT = "spirit"


class Soul(StrEnum):
    IMAGINE = "imagine"
    REASON = "reason"

    @property
    def other(self) -> "Soul":
        return Soul.REASON if self is Soul.IMAGINE else Soul.IMAGINE


class Boon(StrEnum):
    HOPE = "hope"
    FAITH = "faith"
    TIDE = "tide"
    ZONE = "zone"
    ONE = "one"


class Stock(StrEnum):
    """What the second die is rolled against in place of a Strategy."""

    UNTRAINED = "untrained"
    WEALTH = "wealth"
    ALLY = "ally"


class Number(StrEnum):
    """The numbers on a sheet."""

    MIND = "mind"
    BODY = "body"
    SPIRIT = "spirit"
    MIND_LEFT = "mind left"
    BODY_LEFT = "body left"
    SPIRIT_LEFT = "spirit left"
    BELIEF = "belief"
    WEALTH = "wealth"
    IMAGINE = "imagine"
    REASON = "reason"


LEFT = {
    Track.MIND: Number.MIND_LEFT,
    Track.BODY: Number.BODY_LEFT,
    Track.SPIRIT: Number.SPIRIT_LEFT,
}


_TRACKS = tuple(Track)


class Tracks(Record, frozen=True):
    mind: Level = 0
    body: Level = 0
    spirit: Level = 0

    def __getitem__(self, track: Track) -> int:
        level: int = getattr(self, track)
        return level

    @property
    def above_zero(self) -> tuple[Track, ...]:
        return tuple(compress(_TRACKS, astuple(self)))

    def at(self, track: Track, level: int) -> "Tracks":
        return self.but(**{track.value: level})

    def up_to(self, most: "Tracks") -> "Tracks":
        return most.less(most.less(self))

    def less(self, other: "Tracks") -> "Tracks":
        return Tracks(
            max(0, self.mind - other.mind),
            max(0, self.body - other.body),
            max(0, self.spirit - other.spirit),
        )
