"""A campaign's history. Each event carries the names that it needs, so it reads on its own.

`chronicle.readers` says who may read which. A chronicle also leaves out the events of each `step`
that an `Undone` names.
"""

from enum import StrEnum
from typing import ClassVar

from engine.chaser.model.action import Challenge, Channel, Check, Occasion, Spot
from engine.chaser.model.changes import SheetChange
from engine.chaser.model.character import Character, Sign
from engine.chaser.model.dream_map import Sight, Vision
from engine.chaser.model.session import Session
from engine.chaser.model.state import Limit, Settings
from engine.chaser.model.terms import (
    BLANK,
    Boon,
    Cents,
    Count,
    Id,
    Line,
    Name,
    Prose,
    Rating,
    Soul,
    Track,
    User,
)
from engine.chaser.model.vote import Verdict, Vote
from engine.export import Time
from engine.game import Event
from engine.words import NOBODY


class Happening(Event, frozen=True, kw_only=True):
    step: Id = 0  # the move that it came from
    dated: float | None = None  # when it happened, if that was before an import
    thread: Channel = ""  # the private one that it happened in

    # Whether it is told where its move was made. If not, it goes to the campaign's own channel.
    local: ClassVar[bool] = False


# At the table


class CheckCalled(Happening, frozen=True):
    character: Id
    name: Name
    player: User
    checks: Count  # how many the character had made by then
    soul: Soul | None = None
    strategy: int | None = None
    challenge: Id = 0
    track: Track | None = None
    action: Line = BLANK
    against: Name = BLANK

    local = True


class CheckSettled(Happening, frozen=True):
    name: Name
    player: User
    check: Check


class ChallengeBegan(Happening, frozen=True):
    challenge: Challenge


class ChallengeEnded(Happening, frozen=True):
    challenge: Challenge
    defeated: bool = False
    by: Name = BLANK  # who struck the final blow


class Edited(Happening, frozen=True):
    by: User
    changes: tuple[SheetChange, ...]
    as_gm: bool = False


class OfferTaken(Happening, frozen=True):
    by: User
    changes: tuple[SheetChange, ...]

    local = True


class BackIn(Happening, frozen=True):
    name: Name
    challenge: Name

    local = True


class VoteClosed(Happening, frozen=True):
    vote: Vote
    verdict: Verdict


class SceneBegan(Happening, frozen=True):
    number: Count
    title: Line = BLANK
    healed: bool = True
    zones_ended: tuple[Name, ...] = ()
    description: Prose = BLANK
    hurt: bool = True  # somebody had damage


class PrivateSceneBegan(Happening, frozen=True):
    """A scene in a private thread."""

    title: Line = BLANK
    description: Prose = BLANK

    local = True


class RolledInPrivate(Happening, frozen=True):
    """In an export, it replaces a check that is hidden from the reader, to account for its dice."""

    rolls: tuple[Count, ...]


class NarrationBegan(Happening, frozen=True):
    name: Name
    boon: Boon
    belief: int

    local = True


class SettingsChanged(Happening, frozen=True):
    before: Settings
    after: Settings


class Paused(Happening, frozen=True):
    pass


class Resumed(Happening, frozen=True):
    by: User
    table: tuple[User, ...] = ()  # who is called back


class LimitsAdded(Happening, frozen=True):
    limits: tuple[Limit, ...]


class LimitLifted(Happening, frozen=True):
    limit: Limit


class LimitStruck(Happening, frozen=True):
    by_moderator: bool = False


class Undone(Happening, frozen=True):
    undid: Id  # a step
    by: User
    move: str = ""  # the code of its kind
    changes: tuple[SheetChange, ...] = ()

    local = True


# The campaign


class CampaignBegan(Happening, frozen=True):
    gm: User
    seed_hash: str


class CampaignImported(Happening, frozen=True):
    """Everything before this happened elsewhere, with other dice."""

    gm: User
    seed_hash: str


class Returned(Happening, frozen=True):
    """A player took an imported character back."""

    name: Name
    player: User


class Joined(Happening, frozen=True):
    player: User
    seats: Count = 0  # how many there are now
    asked: bool = False  # They asked for the seat, and the GM let them in.


class TurnedAway(Happening, frozen=True):
    """The GM declined a request for a seat. Only the person who asked hears of it."""


class ChannelLinked(Happening, frozen=True):
    channel: Channel
    by: User


class ChannelUnlinked(Happening, frozen=True):
    """One of that channel's managers unlinked it."""

    channel: Channel


class Left(Happening, frozen=True):
    character: Character
    removed: bool = False  # by the GM


class AttendanceChanged(Happening, frozen=True):
    name: Name
    player: User
    present: bool


class GmChanged(Happening, frozen=True):
    before: User
    after: User
    by: User


class CoGmChanged(Happening, frozen=True):
    before: User
    after: User
    by: User


class CharacterMade(Happening, frozen=True):
    character: Character


class DreamChosen(Happening, frozen=True):
    dream: Line


class MapChanged(Happening, frozen=True):
    """Milestones were written, moved or dropped during play."""

    by: User


class VisionRolled(Happening, frozen=True):
    vision: Vision


class VisionAnswered(Happening, frozen=True):
    sight: Sight


class VisionTagWritten(Happening, frozen=True):
    name: Name
    tag: Name


class Loss(StrEnum):
    NONE = "none"
    SESSION = "session"
    FOR_GOOD = "for good"


class Purchased(Happening, frozen=True):
    name: Name
    what: Name
    cents: Cents
    loss: Loss
    before: Rating
    after: Rating
    tally: Cents
    currency: Sign = ""

    local = True


class MilestoneAccomplished(Happening, frozen=True):
    text: Line
    owner: Name  # blank if they have left
    helpers: tuple[Name, ...]
    players: tuple[User, ...]  # who has picks to claim
    picks: int
    expired: tuple[Name, ...] = ()  # Vision Tags
    ahead: Line = BLANK  # the next Milestone, if any is left


class RewardClaimed(Happening, frozen=True):
    changes: tuple[SheetChange, ...]


class SessionBegan(Happening, frozen=True):
    number: Count


class SessionEnded(Happening, frozen=True):
    session: Session


class DreamAchieved(Happening, frozen=True):
    dream: Line


class EpilogueWritten(Happening, frozen=True):
    by: User
    name: Name  # blank for the GM's
    text: Prose
    corrects: Id = 0  # the step of the first version, which this one replaces


class CampaignEnded(Happening, frozen=True):
    dream: Line
    achieved: bool
    seed: str
    mix: str | None
    by: User = NOBODY


# The chronicle


class PassageAdded(Happening, frozen=True):
    message: str  # Its id is text, because erasing takes any number this large for an account.
    author: User
    name: Name  # who speaks; blank for the GM
    text: Prose
    written: Time
    by: User
    # The other fields are set only if the bot posted the passage for its author.
    spot: Spot | None = None
    character: Id = 0  # who speaks, if it is one
    occasion: Occasion | None = None  # the check whose outcome it tells

    local = True

    @property
    def posted_at(self) -> Spot | None:
        """Where the bot's message is. An import leaves messages behind."""
        return self.spot if self.dated is None else None


class PassageRemoved(Happening, frozen=True):
    message: str
    author: User
    by: User

    local = True


class SceneDescribed(Happening, frozen=True):
    number: Count
    title: Line = BLANK
    description: Prose = BLANK


class RecapWritten(Happening, frozen=True):
    number: Count  # of its session
    text: Prose = BLANK


Events = (
    CheckCalled
    | CheckSettled
    | ChallengeBegan
    | ChallengeEnded
    | Edited
    | OfferTaken
    | BackIn
    | VoteClosed
    | SceneBegan
    | PrivateSceneBegan
    | RolledInPrivate
    | NarrationBegan
    | SettingsChanged
    | Paused
    | Resumed
    | LimitsAdded
    | LimitLifted
    | LimitStruck
    | Undone
    | CampaignBegan
    | CampaignImported
    | Returned
    | Joined
    | TurnedAway
    | ChannelLinked
    | ChannelUnlinked
    | Left
    | AttendanceChanged
    | GmChanged
    | CoGmChanged
    | CharacterMade
    | DreamChosen
    | MapChanged
    | VisionRolled
    | VisionAnswered
    | VisionTagWritten
    | Purchased
    | MilestoneAccomplished
    | RewardClaimed
    | SessionBegan
    | SessionEnded
    | DreamAchieved
    | EpilogueWritten
    | CampaignEnded
    | PassageAdded
    | PassageRemoved
    | SceneDescribed
    | RecapWritten
)
