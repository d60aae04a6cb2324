"""What a game tells the kit, so that the kit can deliver for it."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple

from cogs.kit.ui.screen import Button, Screen
from engine.game import M, Rules, S
from engine.store import Game


class Reaction(NamedTuple):
    """Somebody added or took back a reaction on a post whose screen has reactions."""

    key: str  # The key of the post.
    emoji: str
    added: bool
    burst: bool  # Discord keeps a super reaction apart from the plain one.


class Notice(NamedTuple):
    """The wording of a `Wait` or of `News`. It may show in a channel, so it holds no secret."""

    text: str  # This is Markdown. A phone's notification shows only its first line.
    buttons: Sequence[Button] = ()  # The first does what is wanted, in a DM or in the channel.
    label: str = ""  # Others read this in lists, as in "a check to roll".


@dataclass(frozen=True, kw_only=True)
class Referee(Generic[S, M]):
    """A game's rules, and how they look on Discord. Give one to `bot.add_game`."""

    rules: Rules[S, M]
    # A post's view as a screen. It is given the bot, and the game's id for its buttons.
    post: Callable[[Any, int, Any], Awaitable[Screen]] | None = None
    # The private screen of where things stand for a `Tap`'s person: for old buttons and `/games`.
    present: Callable[[Any, Game[S]], Awaitable[Screen]] | None = None
    # The move that a reaction means, if any. It is played as whoever reacted, silently.
    reacted: Callable[[Reaction], M | None] | None = None
    # It words a notice, given the game's id and the `what` of a `Wait` or of `News`.
    notice: Callable[[int, Any], Notice] | None = None
    # Given the state and the reader, a line for a notice that goes by DM, which only they read.
    aside: Callable[[S, int], str | None] | None = None
    # Plain text for `/games`, from `Rules.view`. It takes the place of `Standing.summary`.
    summary: Callable[[Any], str] | None = None
    # Given the bot and a game's id once a person is erased from it, for what no post of it covers.
    tidy: Callable[[Any, int], Awaitable[None]] | None = None
