"""A Tag Vote."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta

from engine.chaser.model.character import Tag
from engine.chaser.model.terms import LONGEST_VOTE, Id, Name, Record, User


class Via(StrEnum):
    REACTION = "reaction"
    SUPER_REACTION = "super"
    BUTTON = "button"


class Verdict(StrEnum):
    PASSED = "passed"
    REFUSED = "refused"
    WITHDRAWN = "withdrawn"
    TIMED_OUT = "timed out"
    VETOED = "vetoed"
    UNHEARD = "unheard"  # the bot was away for some of a short window
    CALLED_OFF = "called off"  # by a pause, or because it no longer fits the sheet


class Bonus(StrEnum):
    NONE = "none"
    BELIEF = "belief"
    BOON = "boon"


class Vote(Record, frozen=True):
    id: Id
    proposer: User
    character: Id
    name: Name
    tag: Tag
    voters: tuple[User, ...]
    seconds: Annotated[int, Meta(ge=1, le=LONGEST_VOTE)]
    since: float  # when it was proposed; once `shown`, when its clock started
    remove: bool = False
    buttons: bool = False  # offered beside the reactions
    shown: bool = False
    ayes: tuple[tuple[User, Via], ...] = ()
    bonus: Bonus = Bonus.NONE  # what its proposer earned for the campaign's first
    verdict: Verdict | None = None  # of one that is kept to run again
