"""The Dream Map, and the Vision Roll that looks ahead along it."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta

from engine.chaser.model.terms import (
    BLANK,
    MAX_MILESTONES,
    MAX_PITCHES,
    MAX_PLAYERS,
    Count,
    Dice,
    Id,
    Line,
    Name,
    Rating,
    Record,
    Successes,
)
from engine.words import Words


class SetupStage(StrEnum):
    PITCH = "pitch"
    VOTE = "vote"
    ROLES = "roles"
    MILESTONES = "milestones"
    ORDER = "order"
    CHARACTERS = "characters"
    PLAY = "play"


class Pitch(Record, frozen=True):
    id: Id
    character: Id
    text: Line
    backers: tuple[Id, ...] = ()


class Milestone(Record, frozen=True):
    id: Id
    owner: Id  # a character, who may have left since
    text: Line
    done: bool = False


class DreamMap(Record, frozen=True):
    stage: SetupStage = SetupStage.PITCH
    each: Annotated[int, Meta(ge=1, le=3)] = 1  # Milestones a player: the campaign's length
    pitches: Annotated[tuple[Pitch, ...], Meta(max_length=MAX_PITCHES)] = ()
    dream: Line = BLANK
    milestones: Annotated[tuple[Milestone, ...], Meta(max_length=MAX_MILESTONES)] = ()
    achieved: bool = False

    @property
    def ahead(self) -> Words:
        """The next Milestone, if any is left."""
        return next((one.text for one in self.milestones if not one.done), BLANK)

    @property
    def is_choosing(self) -> bool:
        """Whether the table is still pitching Dreams or voting for one."""
        return self.stage in (SetupStage.PITCH, SetupStage.VOTE)

    def without_ballots(self) -> "DreamMap":
        return self.but(pitches=tuple(one.but(backers=()) for one in self.pitches))

    def with_dream(self, dream: Words) -> "DreamMap":
        """The pitches that weren't chosen stay, since they are people's writing."""
        others = tuple(one for one in self.pitches if one.text != dream)
        return self.but(dream=dream, pitches=others).without_ballots()


class Sight(Record, frozen=True):
    """One character's share of a Vision Roll."""

    character: Id
    name: Name
    dice: Dice  # against Imagine, then Reason
    ratings: tuple[Rating, Rating]
    successes: Successes
    obstacle: Line = BLANK
    approach: Line = BLANK
    tag: Name = BLANK
    roll: Count | None = None  # as in a Throw


class Vision(Record, frozen=True):
    id: Id
    sights: Annotated[tuple[Sight, ...], Meta(max_length=MAX_PLAYERS)]  # in speaking order
    real: bool = False
