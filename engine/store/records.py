"""What goes into the store and what comes out of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Generic, NamedTuple, Self

from msgspec import Struct

from engine.chance import Draw, Seed
from engine.game import Outcome, Rules, S, Standing
from engine.language import ENGLISH
from engine.notices import Notices
from engine.refusal import Refusal
from engine.words import NOBODY

Key = tuple[int, str, str]  # A document on the shelf has an owner, a kind and a name.
Put = tuple[Key, bytes | None]  # A body of None removes the document.


class Place(NamedTuple):
    guild_id: int  # It is 0 in a DM.
    channel_id: int
    parent_id: int = 0  # The channel that a thread belongs to.


class Origin(Struct, frozen=True):
    """Who makes a move, when, and from where."""

    now: float
    actor: int = NOBODY
    place: Place | None = None  # It is None when the bot itself vouches for the move.
    admin: bool = False  # The actor may manage the server in `place`.
    request: int | None = None  # Discord's id for the interaction. Each id is played only once.
    reply: str | None = None  # The encrypted token, if the move's answer may go as the reply.
    pressed: int | None = None  # The reply may edit this message, which another process delivers.
    after: int | None = None  # The move is `Overtaken` unless the game has this many moves.
    language: str | None = None  # The actor's language.
    # It sees the game before the rules do, and may refuse. It gives `Context.in_private_thread`.
    gate: "Callable[[Game[Any]], bool] | None" = None
    # Given the standing after the move, it gives documents to save in the same transaction.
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
    moves: int  # The number of its last row in the log.
    notices: Notices = field(default_factory=Notices)
    language: str = ENGLISH  # The language of whoever started it.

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

    def is_private(self, place: Place, is_hidden: bool) -> bool:
        """Whether `place` is a place of this game's that some of its players may not see."""
        return is_hidden and self.is_at(place) and place.channel_id != self.place.channel_id

    def is_near(self, place: Place) -> bool:
        """Whether `place` is this game's server, or the DM that it is played in."""
        if place.guild_id:
            return place.guild_id == self.place.guild_id
        return place.channel_id == self.place.channel_id

    def admit(self, user: int, place: Place) -> None:
        """A game's id travels in buttons, so from elsewhere it serves only those in the game."""
        if not self.is_near(place) and user not in self.standing.seated:
            raise Refusal("That game is played somewhere else, and you aren't in it.")


class PostState(StrEnum):
    """docs/delivery.md says how a post goes from one to another."""

    OWED = "owed"  # Discord doesn't show its latest view yet.
    SHOWN = "shown"
    PARKED = "parked"  # Discord refused it, so it waits for the game's next change.


class StoredPost(Struct, frozen=True):
    """A post as it is stored: the view to show, and the message that shows it."""

    game_id: int
    kind: str
    guild_id: int
    key: str
    recipient: int
    channel_id: int | None
    message_id: int | None
    revision: int  # It goes up with each change of the view.
    generation: int  # It goes up each time that the post needs a new message.
    reply: str | None  # The encrypted token of an interaction whose reply may be this message.
    view: bytes
    language: str = ENGLISH  # The game's language.
    home_id: int = 0  # The game's own channel.
    debounced: bool = False  # Its move made a passing edit, which waits for the next one.


class Receipt(Struct, frozen=True):
    """Where a post now is, and what became of it. One that is owed with no message is sent anew."""

    stored: StoredPost
    channel_id: int | None
    message_id: int | None
    state: PostState = PostState.SHOWN
    watched: bool = False  # Reactions to its message are moves.
    postponed: bool = False  # It is owed, but is not to be tried for a few minutes.

    @classmethod
    def unmoved(cls, stored: StoredPost, state: PostState) -> Self:
        return cls(stored, stored.channel_id, stored.message_id, state)

    @property
    def is_owed(self) -> bool:
        return self.state is PostState.OWED


class SavedMove(Struct, Generic[S], frozen=True):
    """A committed move."""

    game: Game[S]
    actor: int
    outcome: Outcome[S]
    draws: Sequence[Draw]
    posts: list[StoredPost]  # The posts that it changed.
    documents: Sequence[Put] = ()
    outdated: list[str] = []  # The keys of old posts that still show struck words, newest first.


class LoggedEvent(Struct, frozen=True):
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
    moved_at: float  # The time of the last move that was no secret.

    @property
    def channels(self) -> tuple[int, ...]:
        return _channels(self)


def _channels(game: Game[Any] | Listing) -> tuple[int, ...]:
    """Its own, and those that are linked to it."""
    return game.place.channel_id, *game.standing.channels
