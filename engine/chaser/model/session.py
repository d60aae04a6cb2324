"""A session: its phases, its Belief and Gratitude, and what its recap tells."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta

from engine.chaser.model.action import Highlight
from engine.chaser.model.character import Deeds
from engine.chaser.model.terms import (
    BLANK,
    MAX_CHARACTERS,
    MAX_MILESTONES,
    MAX_PEOPLE,
    Count,
    Id,
    Level,
    Line,
    Name,
    Prose,
    Record,
    User,
)

MAX_HIGHLIGHTS = 12


class Phase(StrEnum):
    PLAYING = "playing"
    BELIEF = "belief"
    GRATITUDE = "gratitude"
    OVER = "over"


class BeliefChange(Record, frozen=True):
    character: Id
    name: Name
    deeds: Deeds
    gain: Level
    loss: Level
    before: Level
    after: Level


class Thanks(Record, frozen=True):
    giver: User
    receiver: User
    moment: Line = BLANK


class Session(Record, frozen=True):
    """The session under way, or the last one. Once over, it is its own recap."""

    number: Count = 1
    phase: Phase = Phase.PLAYING
    checks: Count = 0
    criticals: Count = 0
    overcome: Annotated[tuple[Name, ...], Meta(max_length=10)] = ()  # the latest Challenges
    milestones: Annotated[tuple[Id, ...], Meta(max_length=MAX_MILESTONES)] = ()
    dream_achieved: bool = False
    belief: Annotated[tuple[BeliefChange, ...], Meta(max_length=MAX_CHARACTERS)] = ()
    thanks: Annotated[tuple[Thanks, ...], Meta(max_length=MAX_PEOPLE)] = ()
    recap: Prose = BLANK  # in the GM's words
    # What the recap tells by itself: the latest titles by scene, and a few checks by id.
    scenes: Annotated[dict[Count, Line], Meta(max_length=MAX_HIGHLIGHTS)] = {}
    highlights: Annotated[dict[Id, Highlight], Meta(max_length=MAX_HIGHLIGHTS)] = {}
