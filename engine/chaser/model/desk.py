"""The GM's desk, which no player may see."""

from typing import Annotated

from msgspec import Meta

from engine.chaser.model.action import Challenge
from engine.chaser.model.terms import BLANK, MAX_CHALLENGES, Count, Id, Line, Prose, Record, User

MAX_DRAFTS = 10


class Prep(Record, frozen=True):
    """The five things to prepare between sessions."""

    milestone: Line = BLANK
    challenges: Line = BLANK
    entrance: Line = BLANK
    relationships: Line = BLANK
    place: Line = BLANK


class SceneDraft(Record, frozen=True):
    """What the GM wrote for a scene. It goes to their desk if the scene is taken back."""

    id: Id  # the step that began it
    number: Count  # 0 for a private scene
    title: Line = BLANK
    description: Prose = BLANK


class Desk(Record, frozen=True):
    """What only the GM may see."""

    notes: Prose = BLANK
    prep: Prep = Prep()
    prepared: Annotated[tuple[Challenge, ...], Meta(max_length=MAX_CHALLENGES)] = ()
    active: dict[Id, float] = {}  # when each character's player last did something
    drafts: Annotated[tuple[SceneDraft, ...], Meta(max_length=MAX_DRAFTS)] = ()  # oldest first


class StoredDesk(Record, frozen=True):
    """The desk of someone who has passed the GM's seat on. It waits for their next turn."""

    owner: User
    desk: Desk = Desk()
