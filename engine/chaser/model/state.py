"""A campaign as it stands. Every part is bounded: what is over lives on only as events.

All of it is known to the whole table, except the `Desk`, who voted for which pitch, and what has a
private `Spot`.
"""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Raw

from engine.chaser.model.action import Call, Challenge, Channel, Check, LastChoice, Spot
from engine.chaser.model.character import Character
from engine.chaser.model.desk import Desk, SceneDraft, StoredDesk
from engine.chaser.model.dream_map import DreamMap, SetupStage, Vision
from engine.chaser.model.marks import CARRIED, NOT_UNDONE, OPEN, RECORDED, RESET
from engine.chaser.model.session import Phase, Session
from engine.chaser.model.terms import (
    BLANK,
    LONGEST_VOTE,
    MAX_CHALLENGES,
    MAX_CHARACTERS,
    MAX_KEPT_OUT,
    MAX_LIMITS,
    MAX_LINKS,
    MAX_OFFERS,
    MAX_PEOPLE,
    Count,
    Id,
    Line,
    Name,
    Prose,
    Record,
    User,
)
from engine.chaser.model.vote import Bonus, Vote
from engine.erasing import lasting_code
from engine.game import Pace
from engine.words import NOBODY

MAX_KNOWN = 100

MOST_CHECKS = MAX_CHARACTERS + MAX_OFFERS


class Door(StrEnum):
    """How a table takes newcomers."""

    USUAL = "usual"  # open during the set-up, and by asking once play has begun
    OPEN = "open"
    ASKING = "asking"
    CLOSED = "closed"


class Settings(Record, frozen=True):
    pace: Pace = Pace.LIVE
    equal_succeeds: bool = False
    one_shot: bool = False
    real_dice: bool = False
    equal_strategies: bool = False  # a new character's ratings may repeat
    vote_seconds: Annotated[int, Meta(ge=0, le=LONGEST_VOTE)] = 0  # 0 follows the pace
    first_vote_bonus: Bonus = Bonus.NONE
    later_double_picks: bool = False  # two picks for every Milestone but the first
    door: Door = Door.USUAL
    players_pause: bool = False  # someone who only watches can't pause


class Limit(Record, frozen=True):
    """A line stays out of the story, and a veil off-screen. Nothing records who asked for it."""

    id: Id
    text: Name
    veil: bool = False


class Known(Record, frozen=True):
    """A person or a place on the table's list."""

    id: Id
    name: Name
    note: Line = BLANK
    place: bool = False
    by: User = NOBODY  # who added it


class OpenPause(Record, frozen=True):
    id: Id
    since: float
    quiet: bool = False  # it follows another closely, so it pings only the GM

    def skipped(self, start: float, now: float) -> float:
        """Move a clock's `start` later, by as long as this pause has held it."""
        return start + now - max(start, self.since)


class UndoStep(Record, frozen=True):
    """A move that can be taken back, with what it overwrote."""

    id: Id
    by: User
    move: str  # the code of its kind
    posts: tuple[str, ...]  # the keys of the messages that it made
    patch: Raw = Raw(b"[]")  # Pairs of a path in the state and the JSON that was there before.
    later: str = ""  # If a later move can't be taken back, this is the code of its kind.
    spot: Spot = Spot()  # if it was made in a private thread
    scene: SceneDraft | None = None  # if it began one


class Epilogue(Record, frozen=True):
    """Somebody's epilogue as it now reads. It is kept so that they can correct it."""

    id: Id  # the step that first wrote it
    by: User
    character: Id  # 0 for a GM's
    name: Name
    text: Prose
    post: str = ""  # the key of its message; it has none after an import


class Absence(Record, frozen=True):
    """Somebody at the table who can no longer post in its channel."""

    user: User
    since: float
    characters: tuple[Id, ...] = ()  # those that this marked as away


People = Annotated[tuple[User, ...], Meta(max_length=MAX_KEPT_OUT)]
Characters = Annotated[dict[Id, Character], Meta(max_length=MAX_CHARACTERS)]


class Campaign(Record, frozen=True):
    """Each field's marks say whether it is secret, exported and undone: see `marks.Mark`.

    The map, Challenges, checks and calls are only partly secret, so `rules.view` filters those.
    """

    gm: Annotated[User, OPEN, RECORDED] = NOBODY  # nobody, while the seat is empty
    seed_hash: Annotated[str, OPEN, RECORDED] = ""
    serial: Annotated[Id, RESET, NOT_UNDONE] = 0  # the last id given out; none is ever reused
    finished: Annotated[bool, OPEN, RECORDED, NOT_UNDONE] = False
    settings: Annotated[Settings, OPEN, CARRIED] = Settings()
    map: Annotated[DreamMap, CARRIED] = DreamMap()
    session: Annotated[Session, OPEN, CARRIED] = Session()
    scene: Annotated[Count, OPEN, CARRIED] = 1  # a campaign begins at 0, before its first
    characters: Annotated[Characters, OPEN, CARRIED] = {}
    challenges: Annotated[dict[Id, Challenge], Meta(max_length=MAX_CHALLENGES), CARRIED] = {}
    checks: Annotated[dict[Id, Check], Meta(max_length=MOST_CHECKS), RESET] = {}
    vision: Annotated[Vision | None, OPEN, CARRIED] = None
    # These are the open Tag Votes, those that can still be vetoed, and those that can run again.
    votes: Annotated[dict[Id, Vote], OPEN, RESET, NOT_UNDONE] = {}
    passed: Annotated[dict[Id, Vote], OPEN, RESET] = {}
    failed: Annotated[dict[Id, Vote], OPEN, RESET, NOT_UNDONE] = {}
    voted_before: Annotated[bool, OPEN, CARRIED, NOT_UNDONE] = False
    desk: Annotated[Desk, CARRIED, NOT_UNDONE] = Desk()
    undo: Annotated[tuple[UndoStep, ...], RESET, NOT_UNDONE] = ()
    # After an import: characters who are off the table until their `player` takes them back.
    unclaimed: Annotated[Characters, OPEN, CARRIED] = {}
    calls: Annotated[dict[Id, Call], RESET] = {}  # by character
    rewards_post: Annotated[str, RESET] = ""  # the key of the message with the latest rewards
    limits: Annotated[
        tuple[Limit, ...], Meta(max_length=MAX_LIMITS), OPEN, CARRIED, NOT_UNDONE
    ] = ()
    pause: Annotated[OpenPause | None, OPEN, RESET, NOT_UNDONE] = None
    scene_post: Annotated[str, RESET] = ""  # the key of the message that began this scene
    known: Annotated[dict[Id, Known], Meta(max_length=MAX_KNOWN), OPEN, CARRIED] = {}
    co_gm: Annotated[User, OPEN, RECORDED] = NOBODY
    last_choices: Annotated[dict[Id, LastChoice], OPEN, RESET] = {}  # by character
    linked: Annotated[tuple[Channel, ...], Meta(max_length=MAX_LINKS), RESET, NOT_UNDONE] = ()
    epilogues: Annotated[dict[Id, Epilogue], Meta(max_length=MAX_PEOPLE), OPEN, CARRIED] = {}
    requests: Annotated[dict[Id, User], OPEN, RESET, NOT_UNDONE] = {}  # for a seat
    welcome: Annotated[People, RESET, NOT_UNDONE] = ()  # they may join without asking
    # The GM removed or declined these people. Each is stored as `code_for` gives it.
    kept_out: Annotated[tuple[str, ...], Meta(max_length=MAX_KEPT_OUT), RESET, NOT_UNDONE] = ()
    absences: Annotated[tuple[Absence, ...], OPEN, RESET, NOT_UNDONE] = ()
    # Someone else made these a GM, co-GM or guest. They aren't pinged until they make a move.
    named: Annotated[People, OPEN, RESET, NOT_UNDONE] = ()
    pause_pinged: Annotated[float | None, RESET, NOT_UNDONE] = None  # When a pause last pinged all.
    # Channels whose own managers unlinked them.
    unlinked: Annotated[tuple[Channel, ...], RESET, NOT_UNDONE] = ()
    taking_turns: Annotated[bool, OPEN, RESET, NOT_UNDONE] = False  # the GM's seat has been passed
    stored_desks: Annotated[tuple[StoredDesk, ...], RESET, NOT_UNDONE] = ()

    @property
    def whole_cast(self) -> dict[int, Character]:
        """Every character in seat order, with the unclaimed ones, who count as away."""
        return dict(sorted((self.characters | self.unclaimed).items()))

    @property
    def gms(self) -> tuple[int, ...]:
        """The GM and the co-GM, who are checked, waited for, told and shown secrets alike."""
        return tuple(user for user in (self.gm, self.co_gm) if user)

    @property
    def gone(self) -> set[int]:
        return {one.user for one in self.absences}

    @property
    def gms_here(self) -> tuple[int, ...]:
        return tuple(user for user in self.gms if user not in self.gone)

    @property
    def here(self) -> tuple[int, ...]:
        """The people at the table: whoever runs a character that is present, then the GM."""
        players = (one.player for one in self.characters.values() if one.present)
        return tuple(user for user in dict.fromkeys((*players, *self.gms_here)) if user)

    @property
    def everyone(self) -> tuple[int, ...]:
        """The GM, and whoever runs a character, present or away."""
        players = (one.player for one in self.characters.values())
        return tuple(user for user in dict.fromkeys((*self.gms, *players)) if user)

    @property
    def seats(self) -> tuple[Character, ...]:
        return tuple(one for one in self.characters.values() if not one.ally)

    @property
    def present(self) -> tuple[Character, ...]:
        return tuple(seat for seat in self.seats if seat.present)

    @property
    def players(self) -> tuple[Character, ...]:
        """The seats, less any that sits out."""
        return tuple(seat for seat in self.seats if not self.sits_out(seat))

    @property
    def sharing(self) -> tuple[Character, ...]:
        """Who shares in rewards and Belief: those present, and a GM's character who takes turns."""
        return tuple(
            seat
            for seat in self.seats
            if seat.present or (self.taking_turns and seat.ready and seat.player == self.gm)
        )

    @property
    def ending(self) -> bool:
        """Play has stopped for the session's Belief."""
        return self.session.phase is Phase.BELIEF

    @property
    def no_rolls(self) -> bool:
        return self.pause is not None or self.ending

    @property
    def setting_up(self) -> bool:
        """A table may skip the board and simply play."""
        in_the_open = any(not one.spot.private for one in self.challenges.values())
        playing = in_the_open or self.session.checks or self.session.number > 1
        return self.map.stage is not SetupStage.PLAY and not playing

    def sits_out(self, one: Character) -> bool:
        return one.player in self.gms and not one.ally

    def reads_secrets(self, user: int) -> bool:
        """Whether they read all that was ever private. A GM who takes turns is also a player."""
        return user in self.gms and not self.taking_turns

    def code_for(self, user: int) -> str:
        """It stands for an account in this campaign alone, and outlasts the erasing of its data."""
        return lasting_code(self.seed_hash, user)

    def keeps_out(self, user: int) -> bool:
        return self.code_for(user) in self.kept_out

    def seat_of(self, user: int) -> Character | None:
        return next((seat for seat in self.seats if seat.player == user), None)

    def run_by(self, user: int) -> tuple[Character, ...]:
        """This person's own character and their allies."""
        return tuple(one for one in self.characters.values() if one.player == user)

    def is_seated(self, user: int) -> bool:
        """Whether they are a GM or have a character of their own. A guest is neither."""
        return user in self.gms or self.seat_of(user) is not None
