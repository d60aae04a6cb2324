"""A character, and the parts of their sheet."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta

from engine.chaser.model.names import UNNAMED, name_shown
from engine.chaser.model.terms import (
    BLANK,
    MAX_BELONGINGS,
    MAX_MILESTONES,
    MAX_RELATIONSHIPS,
    MAX_STRATEGIES,
    MAX_TAGS,
    Boon,
    Cents,
    Count,
    Id,
    Level,
    Line,
    Name,
    Rating,
    Record,
    Soul,
    Tracks,
    User,
)
from engine.words import Words

Sign = Annotated[str, Meta(max_length=2)]  # of a currency; blank is "$"


class TagKind(StrEnum):
    OWN = "own"
    VOTED = "voted"
    RELATIONSHIP = "relationship"
    VISION = "vision"
    DOUBT = "doubt"


class Tag(Record, frozen=True):
    id: Id
    text: Name
    kind: TagKind = TagKind.OWN
    relationship: Id = 0


class Strategy(Record, frozen=True):
    id: Id
    name: Name
    rating: Rating


class Relationship(Record, frozen=True):
    id: Id
    name: Name
    organization: bool = False


class SheetPart(StrEnum):
    """What a new character needs, in the rulebook's order."""

    TAGS = "tags"
    HEALTH = "health"
    SOUL = "soul"
    STRATEGIES = "strategies"
    RELATIONSHIPS = "relationships"
    BELONGINGS = "belongings"
    NAME = "name"


class Deeds(Record, frozen=True):
    """What a character did this session that bears on Belief."""

    lived_up: bool = False
    milestone: bool = False
    sank: bool = False
    defeated: bool = False


class Character(Record, frozen=True):
    """A seat at the table, or an ally. Seat order is the order of ids."""

    id: Id
    player: User  # for an ally, whoever runs it
    ally: bool = False
    present: bool = True
    todo: tuple[SheetPart, ...] = ()
    played: bool = False  # from then on its player may reword it, but not rebuild it
    name: Name = BLANK
    role: Name = BLANK
    tags: Annotated[tuple[Tag, ...], Meta(max_length=MAX_TAGS)] = ()
    belief: Level = 4
    wealth: Rating = 3
    health: Tracks = Tracks(5, 5, 5)
    damage: Tracks = Tracks()
    imagine: Rating = 5
    reason: Rating = 5
    strategies: Annotated[tuple[Strategy, ...], Meta(max_length=MAX_STRATEGIES)] = ()
    relationships: Annotated[tuple[Relationship, ...], Meta(max_length=MAX_RELATIONSHIPS)] = ()
    belongings: Annotated[tuple[Name, ...], Meta(max_length=MAX_BELONGINGS)] = ()
    narrating: Boon | None = None  # The Zone or The One
    free_boon: bool = False
    stretched: Level = 0  # Wealth lost until the session ends
    tally: Cents = 0  # this session's small purchases, in cents
    # Each reward that is still to be claimed has its cap here.
    picks: Annotated[tuple[Rating, ...], Meta(max_length=2 * MAX_MILESTONES)] = ()
    deeds: Deeds = Deeds()
    # Buttons name these counts, so that a second press is stale.
    checks: Count = 0
    purchases: Count = 0
    claims: Count = 0
    pronouns: Name = BLANK
    about: Line = BLANK
    currency: Sign = ""  # The sign that they last gave with a price.

    @property
    def ready(self) -> bool:
        return not self.todo

    @property
    def stored_name(self) -> Words:
        """For events and views. `name_shown` words it."""
        return self.name or self.role or UNNAMED

    @property
    def called(self) -> str:
        return name_shown(self.stored_name)

    @property
    def left(self) -> Tracks:
        return self.health.less(self.damage)

    @property
    def wealth_now(self) -> int:
        return max(1, self.wealth - self.stretched)

    def soul(self, skill: Soul) -> int:
        return self.imagine if skill is Soul.IMAGINE else self.reason

    def tags_of(self, kind: TagKind) -> tuple[Tag, ...]:
        return tuple(tag for tag in self.tags if tag.kind is kind)
