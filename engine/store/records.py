"""What goes into the store and what comes out of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple

from msgspec import Struct

from engine.chance import Draw, Seed
from engine.game import Outcome, Rules, S, Standing
from engine.language import ENGLISH
from engine.notices import Notices
from engine.refusal import Refusal
from engine.words import NOBODY

Key = tuple[int, str, str]  # of a document on the shelf: its owner, kind and name
Put = tuple[Key, bytes | None]  # None removes it


class Place(NamedTuple):
    guild_id: int  # 0 in a DM
    channel_id: int
    parent_id: int = 0  # a thread's channel


class Origin(Struct, frozen=True):
    """Who makes a move, when, and from where."""

    now: float
    actor: int = NOBODY
    place: Place | None = None  # None when the bot itself vouches for the move
    admin: bool = False  # of the server in `place`
    request: int | None = None  # Discord's id for the interaction: each is played once
    reply: str | None = None  # set if the outcome's answer may be sent as the reply
    pressed: int | None = None  # a message that the reply may edit, unknown to its keeper
    after: int | None = None  # if set, the move is `Overtaken` unless the game has so many moves
    language: str | None = None  # the actor's
    in_private_thread: bool = False
    # To be saved with the move, or not at all. It is given the standing after the move.
    documents: Callable[[Standing], Sequence[Put]] | None = None


class Overtaken(Refusal):
    """Another move came between reading the game and playing an edit that was made from it."""


def next_due(standing: Standing, notices: Notices) -> float | None:
    """When the clock next has work in a game: a deadline or a notice."""
    times = (standing.deadline, notices.due)
    return min((time for time in times if time is not None), default=None)


@dataclass(frozen=True, slots=True)
class Game(Generic[S]):
    id: int
    rules: Rules[S, Any]
    place: Place
    state: S
    seed: Seed
    standing: Standing
    moves: int  # the number of its last row in the log
    notices: Notices = field(default_factory=Notices)
    language: str = ENGLISH  # of whoever started it

    @property
    def due_at(self) -> float | None:
        return next_due(self.standing, self.notices)

    @property
    def channels(self) -> tuple[int, ...]:
        return _channels(self)

    def is_at(self, place: Place) -> bool:
        """Whether `place` is one of this game's channels, or a thread of one."""
        ours = self.channels
        return self.is_near(place) and (place.channel_id in ours or place.parent_id in ours)

    def is_private(self, place: Place, in_private_thread: bool) -> bool:
        """Whether `place` is a thread of this game's that some of its players may not see."""
        return in_private_thread and self.is_at(place) and place.channel_id != self.place.channel_id

    def is_near(self, place: Place) -> bool:
        """Whether `place` is this game's server, or the DM that it is played in."""
        if place.guild_id:
            return place.guild_id == self.place.guild_id
        return place.channel_id == self.place.channel_id

    def admit(self, user: int, place: Place) -> None:
        """A game's id travels in buttons, so from elsewhere it serves only those in the game."""
        seated = user in self.standing.players or user in self.standing.waiting_for
        if not seated and not self.is_near(place):
            raise Refusal("That game is played somewhere else, and you aren't in it.")


class StoredPost(Struct, frozen=True):
    """A post as it is stored: the view to show, and the message that shows it."""

    game_id: int
    kind: str
    guild_id: int
    key: str
    recipient: int
    channel_id: int | None
    message_id: int | None
    stamp: int
    printing: int
    reply: str | None
    view: bytes
    language: str = ENGLISH  # the game's
    # Only as a move leaves it:
    waits: bool = False  # for a later edit to replace it
    decoded: Any = None  # its view


class Receipt(Struct, frozen=True):
    """What became of a post. With no `message_id` and not parked, it is sent anew."""

    stored: StoredPost
    channel_id: int | None
    message_id: int | None
    current: bool = True  # the message shows the post's view
    parked: bool = False
    watched: bool = False


class Played(Struct, Generic[S], frozen=True):
    """A committed move."""

    game: Game[S]
    actor: int
    outcome: Outcome[S]
    draws: Sequence[Draw]
    posts: list[StoredPost]  # the posts that it changed
    documents: Sequence[Put] = ()


class Entry(Struct, frozen=True):
    """An event, with the move that caused it."""

    move: int
    at: float
    actor: int
    event: Any


class Listing(Struct, frozen=True):
    """What can be said of a game without reading its state."""

    id: int
    kind: str
    place: Place
    standing: Standing
    moved_at: float  # of the last move that was no secret

    @property
    def channels(self) -> tuple[int, ...]:
        return _channels(self)


def _channels(game: Game[Any] | Listing) -> tuple[int, ...]:
    """Its own, and those that are linked to it."""
    return game.place.channel_id, *game.standing.channels
