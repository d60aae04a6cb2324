"""Someone's part in a game, for their download.

`stored_part` fetches it without decoding the log. `StoredPart.read` is the slow half, which a
worker process can do.
"""

import asyncio
import sys
from collections.abc import Sequence
from functools import cache
from pkgutil import resolve_name
from typing import Any

from msgspec import Raw, Struct
from msgspec.structs import replace
from sqlalchemy import select

from engine.chance import Draw, Roll
from engine.codec import decode, encode, split_version
from engine.erasing import authors_in, names, words_by
from engine.export import Moment
from engine.game import Rules
from engine.store.database.tables import games, posts
from engine.store.people.personal import Games
from engine.store.play.snapshots import readable_game
from engine.store.play.whole_log import LoggedMove, history_in, whole_log
from engine.store.records import LoggedEvent, PostState
from engine.store.store import Store


class Participation(Struct, frozen=True, kw_only=True):
    """What a person downloads of one game. It holds nothing that the game keeps from them."""

    id: int
    game: str
    server: int
    channel: int
    finished: bool
    view: object  # This is None once they have left, or may no longer read its channel.
    history: Sequence[Moment[Any]] = ()
    moves: Sequence[dict[str, Any]] = ()
    rolls: Sequence[dict[str, Any]] = ()
    writing: Sequence[str] = ()
    # An imported file gives these words their id. They have taken no part, so may not own them.
    unclaimed: Sequence[str] = ()
    direct_messages: Sequence[Raw] = ()


class StoredPart(Struct, frozen=True):
    user: int
    heading: Participation  # These are the fields that need no log.
    log: Sequence[LoggedMove]
    documents: Sequence[bytes]  # The snapshot and the posts may hold their words too.
    rules: str | None  # Where to import them from. With None, `heading` has the history already.
    state: Any
    is_outside: bool  # They have left the game, or may no longer read its channel.

    def read(self) -> Participation:
        user, log = self.user, self.log
        written = _words(user, *(move.events for move in log), *self.documents)
        theirs = written
        if self.is_outside and all(move.actor != user for move in log):
            started = _end_of_start(log)
            theirs = _words(user, *(move.events for move in log if move.number > started))
        history = self.heading.history
        if self.rules is not None:
            history = _history(log, resolve_name(self.rules), self.state, user, self.is_outside)
        return replace(
            self.heading,
            history=history,
            moves=[
                {"at": one.at, "move": one.move} for one in log if one.actor == user and one.move
            ],
            rolls=[
                {"at": move.at, "sides": draw.sides, "faces": draw.faces}
                for move in log
                for draw in decode(move.draws, list[Draw])
                if isinstance(draw, Roll) and draw.by == user
            ],
            writing=list(theirs),
            unclaimed=[text for text in written if text not in theirs],
        )


def _end_of_start(log: Sequence[LoggedMove]) -> int:
    """The number of the first move's last row. An import brings its whole story in that move."""
    return next((move.number for move in log if move.move), 0)


def _words(user: int, *stored: bytes) -> dict[str, None]:
    """Each text that they wrote, once, in order."""
    return dict.fromkeys(text for data in stored for text in words_by(user, data))


def _history(
    log: Sequence[LoggedMove], rules: Rules[Any, Any], state: Any, user: int, is_outside: bool
) -> list[Moment[Any]]:
    """It has no move numbers, whose gaps would count the other Alter's secret moves."""
    own_moves = {move.number: move.events for move in log if move.actor == user}
    started = _end_of_start(log)

    def is_theirs(entry: LoggedEvent) -> bool:
        """The story that went on without them is not theirs to read, nor a later rewording."""
        event = encode(entry.event)
        if not names(event, user) or (entry.move <= started and not own_moves):
            return False
        return authors_in(event) <= {user} or event in own_moves.get(entry.move, b"")

    return [
        Moment(entry.at, entry.event)
        for entry in history_in(log, rules, state, user)
        if not is_outside or is_theirs(entry)
    ]


@cache
def _address(rules: Rules[Any, Any]) -> str | None:
    """Where another process can import these rules from. They hold lambdas, so can't be pickled."""
    for module_name, module in sys.modules.copy().items():
        for name, member in getattr(module, "__dict__", {}).copy().items():
            if member is rules:
                return f"{module_name}:{name}"
    return None


async def stored_part(
    store: Store, known: Games, game_id: int, user: int, *, may_read: bool = True
) -> StoredPart | None:
    """`may_read` says whether Discord still lets them read the game's channel."""
    read = store.database.read
    rows = await read(select(games).where(games.c.id == game_id))
    if not rows:
        return None
    shown = await read(select(posts).where(posts.c.game_id == game_id).order_by(posts.c.position))
    row, view, address, state, is_outside = rows[0], None, None, None, False
    log = await whole_log(store.database, game_id, row.moves)
    history: list[Moment[Any]] = []
    if game := readable_game(row, known):
        rules, players = game.rules, game.standing.players
        has_left = bool(players) and user not in game.standing.seated
        is_outside = has_left or not may_read
        view = None if is_outside else rules.view(game.state, user)
        address, state = _address(rules), game.state
        if address is None:  # An extension made its rules in a function, so no worker has them.
            history = await asyncio.to_thread(_history, log, rules, state, user, is_outside)
    heading = Participation(
        id=row.id,
        game=row.kind,
        server=row.guild_id,
        channel=row.channel_id,
        finished=row.finished,
        view=view,
        history=history,
        direct_messages=[
            Raw(split_version(post.view)[0])
            for post in shown
            if post.recipient == user and (may_read or post.state == PostState.SHOWN)
        ],
    )
    documents = row.state, *(post.view for post in shown)
    return StoredPart(user, heading, log, documents, address, state, is_outside)
