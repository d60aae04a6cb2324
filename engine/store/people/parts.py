"""Someone's part in a game, for their download.

`stored_part` fetches it without decoding the log. `StoredPart.read` is the slow half, which a
worker process can do.
"""

import sys
from collections.abc import Sequence
from functools import cache
from pkgutil import resolve_name
from typing import Any

from msgspec import Raw, Struct
from msgspec.structs import replace
from sqlalchemy import select

from engine.chance import Draw, Roll
from engine.codec import decode, encode, unstamped
from engine.erasing import names, words_by
from engine.export import Moment
from engine.game import Rules
from engine.store.database.tables import games, posts
from engine.store.people.personal import Games, _readable
from engine.store.play.whole_log import LoggedMove, whole_log
from engine.store.store import Store


class Part(Struct, frozen=True, kw_only=True):
    """It holds nothing that the game keeps from this person."""

    id: int
    game: str
    server: int
    channel: int
    finished: bool
    view: object  # None once they have left
    history: Sequence[Moment[Any]] = ()
    moves: Sequence[dict[str, Any]] = ()
    rolls: Sequence[dict[str, Any]] = ()
    writing: Sequence[str] = ()
    direct_messages: Sequence[Raw] = ()


class StoredPart(Struct, frozen=True):
    user: int
    heading: Part  # all that needs no log
    log: Sequence[LoggedMove]
    documents: Sequence[bytes]  # the snapshot and the posts, which may hold their words too
    rules: str | None  # their address; None for a damaged game, or one that isn't loaded
    state: Any
    has_left: bool

    def read(self) -> Part:
        user, log = self.user, self.log
        stored = *(move.events for move in log), *self.documents
        return replace(
            self.heading,
            history=self._history(),
            moves=[
                {"at": one.at, "move": one.move} for one in log if one.actor == user and one.move
            ],
            rolls=[
                {"at": move.at, "sides": draw.sides, "faces": draw.faces}
                for move in log
                for draw in decode(move.draws, list[Draw])
                if isinstance(draw, Roll) and draw.by == user
            ],
            writing=list(dict.fromkeys(text for data in stored for text in words_by(user, data))),
        )

    def _history(self) -> list[Moment[Any]]:
        """It has no move numbers, whose gaps would count the other Alter's secret moves."""
        if self.rules is None:
            return []
        rules: Rules[Any, Any] = resolve_name(self.rules)
        found = [
            Moment(move.at, event)
            for move in self.log
            for event in rules.read_events(move.events)
            if rules.may_read(self.state, self.user, event)
        ]
        if rules.as_read_by:
            read = rules.as_read_by(self.state, self.user, [one.event for one in found])
            pairs = zip(found, read, strict=True)
            found = [Moment(one.at, event) for one, event in pairs if event is not None]
        if self.has_left:  # the story that went on without them is not theirs to read
            return [one for one in found if names(encode(one.event), self.user)]
        return found


@cache
def _address(rules: Rules[Any, Any]) -> str:
    """Where another process can import these rules from. They hold lambdas, so don't pickle."""
    modules = {name: getattr(module, "__dict__", {}) for name, module in sys.modules.copy().items()}
    return next(
        f"{module}:{name}"
        for module, members in modules.items()
        for name, member in members.copy().items()
        if member is rules
    )


async def stored_part(store: Store, known: Games, game_id: int, user: int) -> StoredPart | None:
    read = store.database.read
    rows = await read(select(games).where(games.c.id == game_id))
    if not rows:
        return None
    shown = await read(select(posts).where(posts.c.game_id == game_id).order_by(posts.c.position))
    row, view, address, state, has_left = rows[0], None, None, None, False
    if game := _readable(row, known):
        rules, players = game.rules, game.standing.players
        has_left = bool(players) and user not in players + game.standing.waiting_for
        view = None if has_left else rules.view(game.state, user)
        address, state = _address(rules), game.state
    heading = Part(
        id=row.id,
        game=row.kind,
        server=row.guild_id,
        channel=row.channel_id,
        finished=row.finished,
        view=view,
        direct_messages=[Raw(unstamped(post.view)[0]) for post in shown if post.recipient == user],
    )
    log = await whole_log(store.database, game_id, row.moves)
    documents = row.state, *(post.view for post in shown)
    return StoredPart(user, heading, log, documents, address, state, has_left)
