"""The small protocol that a game fits. Rules are pure: a state and a move in, an outcome out."""

from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from functools import cached_property
from typing import Any, Generic, TypeVar

from msgspec import Struct

from engine.bookmarks import Bookmark
from engine.chance import Chance
from engine.codec import Upgrades, decode, up_to_date, version_after
from engine.erasing import Strike
from engine.language import Phrase
from engine.words import NAME, NOBODY, Words, tidy

S = TypeVar("S")  # a game's state
M = TypeVar("M", bound="Move")  # its moves

CHANNEL = 0  # the recipient of a public post


class Pace(StrEnum):
    """How fast a table plays. Each game decides what that means for its clocks."""

    LIVE = "live"
    RELAXED = "relaxed"
    BY_POST = "by post"


class Move(Struct, frozen=True, tag=True, array_like=True, omit_defaults=True):
    """What somebody asks of a game. It names its step, so that a second press is `Stale`.

    Buttons carry moves in their ids: once released, a move may only gain fields at the end, with
    defaults. A move, event or view is stored under its `tag`, which starts out as the name of its
    class. To rename the class, keep the tag: `class New(Move, frozen=True, tag="Old")`.
    """

    @property
    def logged_as(self) -> str:
        """The name that the log gives this move. A move that wraps another gives that one's."""
        return str(self.__struct_config__.tag)


class Event(Struct, frozen=True, tag=True, omit_defaults=True):
    """A line of a game's history. Journals and past checks live here, not in the state."""


class View(Struct, frozen=True, tag=True, omit_defaults=True):
    """What one message shows, built field by field from what its readers may know."""


class Post(Struct, frozen=True):
    """A message that a game owes. A later post with the same key edits it."""

    key: str
    view: View
    to: int = CHANNEL  # or a user id, for a DM
    thread: int = 0  # where a public post goes, if not to the game's own channel


class Worth(Enum):
    """What the edit of a post is worth, when it would count against Discord's rate limit."""

    NEWS = auto()
    PASSING = auto()  # the next may soon replace it, so it waits a few minutes for that
    NOTHING = auto()  # it only takes off buttons that would say their moment has passed


class Wait(Struct, frozen=True):
    """The game waits for somebody. Notices, reminders, nudges and `/games` are made from this.

    It is the same wait for as long as `who` and `what` stay equal, and the store keeps its time.
    So `what` names its step, such as the turn, and holds nothing else that changes, and no secret.
    """

    who: int
    what: View
    until: float | None = None  # when a clock will decide without them
    told_by: str | None = None  # the key of a post that itself notifies them, if it arrives
    remind: bool = True  # False for what play goes on without: it is listed, and told only once
    thread: int = 0  # where a mention goes, if not to the game's own channel


class News(Struct, frozen=True):
    """Something that somebody must hear, unless it was their own move. It holds no secret."""

    who: int
    what: View
    urgent: bool = False  # told at once, even at a live table: an ending, a pause
    told_by: str | None = None  # as for a `Wait`
    thread: int = 0
    alarm: bool = False  # anyone can cause it, as with a pause, so see `Context.may_alarm`


def waited_for(waits: Iterable[Wait]) -> tuple[int, ...]:
    """For `Standing.waiting_for`, and the waiting line of a board."""
    return tuple(dict.fromkeys(wait.who for wait in waits if wait.who > NOBODY))


@dataclass(frozen=True, slots=True)
class Context:
    """Everything from outside that a move may depend on."""

    actor: int  # a user id; NOBODY for the clock and for the bot itself
    now: float  # Unix time
    chance: Chance
    admin: bool = False  # the actor may manage the server
    listening_since: float = 0.0  # reactions made before this were never heard
    channel: int = 0  # the game's channel or thread where the move was made; 0 for anywhere else
    # Not all who see the game's own channel can see this place: a private thread, a hidden channel.
    in_private_thread: bool = False
    may_alarm: bool = True  # False soon after an alarm: another is dropped, and no post may ping

    def words(
        self, text: str, what: str | Phrase, limit: int = NAME, *, optional: bool = False
    ) -> Words:
        """The actor's text, fit to store, or a refusal."""
        return Words(tidy(text, what, limit, optional=optional), self.actor)

    @property
    def by_bot(self) -> bool:
        return self.actor == NOBODY


@dataclass(frozen=True, slots=True)
class Outcome(Generic[S]):
    state: S
    events: Sequence[Event] = ()
    # Besides `Rules.posts`: announcements, and the final state of a post that the game drops.
    posts: Sequence[Post] = ()
    # The key of the post that best answers the move. A new one is sent as the reply, if it belongs
    # where the move was made: in that channel, or in the actor's DMs.
    answer: str | None = None
    news: Sequence[News] = ()
    strikes: Sequence[Strike] = ()  # words that leave the state, and all that is stored of the past


class Standing(Struct, frozen=True):
    """What the store, the clock and `/games` know of any game. None of it is secret."""

    players: tuple[int, ...] = ()  # who has agreed to be in it, the GM included
    waiting_for: tuple[int, ...] = ()  # whose move it is; an invited person too
    summary: str = ""  # plain text for `/games`, in a game that has no `Referee.summary`
    deadline: float | None = None  # when to play `Rules.time_up`
    finished: bool = False
    channels: tuple[int, ...] = ()  # where it is played besides its own, with their threads
    open: bool = False  # anyone who can see its channel may join, or ask to
    invitation: bool = False  # it hasn't begun, as nobody has accepted yet
    away: tuple[int, ...] = ()  # those for whom `Rules.gone` was played, and `back` not yet

    @property
    def seated(self) -> tuple[int, ...]:
        """Its players, and then anyone who is invited."""
        return tuple(dict.fromkeys(self.players + self.waiting_for))


def _no_posts(state: object) -> Iterable[Post]:
    return ()


def _live(state: object) -> Pace:
    return Pace.LIVE


def _public(state: object, viewer: int, event: Any) -> bool:
    return True


@dataclass(frozen=True, kw_only=True, eq=False)
class Rules(Generic[S, M]):
    kind: str  # stored with each game, so it never changes
    name: str | Phrase  # as players say it
    state: type[S]
    events: Any  # the union of its Event types
    views: Any  # the union of the View types that it posts, or names in a `Wait` or in `News`

    play: Callable[[S, M, Context], Outcome[S]]  # raises Refusal
    standing: Callable[[S], Standing]
    view: Callable[[S, int], object]  # all that this user may know now
    # The messages that should be up to date now. After each move, those that differ are sent.
    posts: Callable[[S], Iterable[Post]] = _no_posts
    # Given a post's view before a move, if the state had that post, and its view after.
    worth: Callable[[Any, Any], Worth] = lambda before, after: Worth.NEWS
    may_read: Callable[[S, int, Any], bool] = _public  # state, viewer, event
    # Gives each event as the viewer may read it, or None, where that depends on later events.
    as_read_by: Callable[[S, int, Sequence[Any]], Sequence[Any]] | None = None
    # Given an event and its time, the labels by which a screen can find it without reading the log.
    bookmarks: Callable[[Any, float], Iterable[Bookmark]] = lambda event, at: ()
    # Without this, each of `Standing.waiting_for` is simply told that it is their move.
    waits: Callable[[S], Iterable[Wait]] | None = None
    pace: Callable[[S], Pace] = _live  # how soon notices and reminders come

    time_up: M | None = None  # played by NOBODY at the deadline, which it must clear or move
    pause: M | None = None  # played by NOBODY for `/pause`
    leave: M | None = None  # played by someone who erases their data; play must go on or end

    # NOBODY plays the rest, in any unfinished game, even a paused one. Most are given a user id.
    # They may no longer post there. Stop waiting for them, and list them in `Standing.away`.
    gone: Callable[[int], M] | None = None
    back: Callable[[int], M] | None = None  # someone who is away may post again, and has pressed
    end: M | None = None  # a moderator ends the game
    remove: Callable[[int], M] | None = None  # a moderator removes them; play must go on or end
    # A moderator strikes what they wrote. The store strikes their `Words`, and this does the rest.
    strike: Callable[[int], M] | None = None

    one_per_channel: bool = False
    # A private thread gets only the posts that name it. The rest go to the game's own channel.
    private_threads: bool = False
    # Private threads. This user sees other people's waits in them only from inside them.
    unseen_threads: Callable[[S, int], Container[int]] = lambda state, viewer: ()
    # For any change but a new field with a default. `upgrades[n]` turns the JSON of a version n
    # snapshot into version n + 1. The others do so for one event, one posted view, and an export's
    # table that isn't the state. All four count the game's one version, and may skip numbers.
    upgrades: Upgrades = field(default_factory=dict)
    event_upgrades: Upgrades = field(default_factory=dict)
    view_upgrades: Upgrades = field(default_factory=dict)
    table_upgrades: Upgrades = field(default_factory=dict)

    @cached_property
    def version(self) -> int:
        return version_after(
            self.upgrades, self.event_upgrades, self.view_upgrades, self.table_upgrades
        )

    def read_events(self, stored: bytes) -> Any:
        """The events of one row of the log."""
        events: Any = list[self.events]  # type: ignore[name-defined]
        return decode(up_to_date(stored, self.event_upgrades, self.version, each=True), events)

    def read_view(self, stored: bytes) -> Any:
        return decode(up_to_date(stored, self.view_upgrades, self.version), self.views)
