"""One move on its way through a game's rules."""

from typing import Any, Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from engine.erasing import Strike
from engine.game import CHANNEL, Context, Event, News, Outcome, Post, View
from engine.refusal import Refusal

S = TypeVar("S", bound=Struct)  # a game's state
E = TypeVar("E", bound=Event)  # its events


class Update(Generic[S, E]):
    """Collects the new state, and the events, posts and news that come of a move.

    The state that it began from is never changed, so a rule may refuse at any point. Each game
    has a subclass, with the look-ups and permissions that its rules share.
    """

    def __init__(self, state: S, ctx: Context) -> None:
        self.state = state
        self.ctx = ctx
        self.events: list[E] = []
        self.posts: list[Post] = []
        self.news: list[News] = []
        self.strikes: list[Strike] = []
        self.answer: str | None = None  # see `Outcome.answer`

    def set(self, **fields: Any) -> None:
        """Change these fields of the state."""
        self.state = replace(self.state, **fields)

    def log(self, event: E) -> None:
        self.events.append(event)

    def post(self, key: str, view: View, to: int = CHANNEL) -> None:
        """Owe a message. If this move has already posted it, only the later view is sent."""
        posts = {(post.key, post.to): post for post in (*self.posts, Post(key, view, to))}
        self.posts = list(posts.values())

    def strike(self, strike: Strike) -> None:
        """Have the store take these words out of the game for good, its past included."""
        self.strikes.append(strike)

    def has_posted(self, key: str) -> bool:
        return any(post.key == key for post in self.posts)

    def bot_only(self) -> None:
        if not self.ctx.by_bot:
            raise Refusal("Only the bot can make that move.")

    def outcome(self) -> Outcome[S]:
        return Outcome(self.state, self.events, self.posts, self.answer, self.news, self.strikes)
