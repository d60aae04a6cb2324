"""Games in a database: start one, play a move, read it back."""

import asyncio
import hashlib
import logging
import math
import secrets
from collections.abc import AsyncIterator, Callable, Collection
from pathlib import Path
from typing import Any

from sqlalchemy import bindparam, select, true

from engine.chance import Draw
from engine.codec import decode
from engine.erasing import Strike
from engine.game import Context, M, Outcome, Rules, S
from engine.refusal import Refusal, Stale
from engine.store import quota
from engine.store.database.connections import Database
from engine.store.database.schema import migrate
from engine.store.database.tables import games, played_in, seats
from engine.store.database.writer import Writer
from engine.store.play.deciding import Submission
from engine.store.play.moves import play_all
from engine.store.play.outbox import Outbox
from engine.store.play.snapshots import LISTINGS, Gone, game_from, listing_from, readable_game
from engine.store.play.whole_log import history_in, whole_log
from engine.store.records import Game, Listing, LoggedEvent, Origin, Overtaken, Place, SavedMove
from engine.store.shelf import Shelf
from engine.store.upkeep import backups

logger = logging.getLogger(__name__)

# Ids are random, so that nobody can guess one. Each has 15 digits, so that it fits in a button.
_FIRST_ID, _IDS = 10**14, 9 * 10**14

_GAME = select(games).where(games.c.id.in_(bindparam("keys")))
_IS_HERE = played_in(bindparam("here"))
_ANY_HERE = (
    LISTINGS.where(games.c.kind == bindparam("of"))
    .where(_IS_HERE | played_in(bindparam("parent")))
    .order_by(games.c.finished, ~_IS_HERE, games.c.moved_at.desc())
    .limit(1)
)
_RUNNING_HERE = _ANY_HERE.where(~games.c.finished)

GAMES_AT_ONCE = 100  # Reading more would hold up the event loop.
_UNFINISHED = (
    select(games)
    .where(games.c.kind == bindparam("of"), games.c.id > bindparam("after"))
    .where(~games.c.finished | (games.c.moved_at >= bindparam("since")))
    .order_by(games.c.id)
    .limit(GAMES_AT_ONCE)
)


class Store:
    def __init__(
        self,
        url: str,
        *,
        shard_count: int = 1,
        shard_ids: Collection[int] | None = None,
        backup_folder: Path | None = None,
    ) -> None:
        """`shard_ids` is for a bot of several processes, and names the shards that this one runs.

        Any process may play a move in any game. Only the one that runs a game's shard watches its
        deadlines and sends its posts.
        """
        self.shared = shard_ids is not None
        self._shards = shard_count, shard_ids
        self._mine = (
            true()
            if shard_ids is None
            else (games.c.guild_id // (1 << 22) % shard_count).in_(shard_ids)
        )
        self.database = Database(url)
        self.backup_folder = backup_folder or backups.usual_folder(self.database)
        self.writer = Writer(self.database)
        self.outbox = Outbox(
            self.database, self.writer, self._mine, self.delivers_for if self.shared else None
        )
        self.shelf = Shelf(self.database, self.writer, shared=self.shared)
        # Each listener is called with every move, once that is committed.
        self.listeners: list[Callable[[SavedMove[Any]], None]] = []
        # The bot replaces this. It says since when reactions in a server have been heard.
        self.listening_since: Callable[[int], float] = lambda guild_id: 0.0
        # The bot replaces this too. It says whether editing a message escapes the rate limit.
        self.edits_freely: Callable[[int], bool] = lambda message_id: True

    async def open(self) -> None:
        await migrate(self.database, self._back_up)

    async def close(self) -> None:
        await self.writer.finish()
        await self.database.close()

    def delivers_for(self, guild_id: int) -> bool:
        """Whether this process watches the deadlines and sends the posts of that server's games."""
        count, ids = self._shards
        return ids is None or shard_of(guild_id, count) in ids

    def new_id(self) -> int:
        return _FIRST_ID + secrets.randbelow(_IDS)

    def id_after(self, game_id: int) -> int:
        """The id of a game's sequel. An id starts only once, so two presses start one game."""
        return _FIRST_ID + int.from_bytes(hashlib.sha256(b"%d" % game_id).digest()) % _IDS

    async def start(
        self,
        rules: Rules[S, Any],
        begin: Callable[[Context], Outcome[S]],
        origin: Origin,
        game_id: int | None = None,
    ) -> SavedMove[S]:
        """Open a game at `origin.place`."""
        # The quota is read outside the transaction, where adding up a server's games would hold up
        # every move. Games that start together can therefore pass it by their own sizes.
        await quota.refuse_if_full(
            self.database, origin.actor, origin.place.guild_id if origin.place else 0
        )
        game_id = game_id or self.new_id()
        return await self._submit(
            rules, game_id, origin, "Start", lambda _, ctx: begin(ctx), starts=True
        )

    async def play(self, rules: Rules[S, M], game_id: int, move: M, origin: Origin) -> SavedMove[S]:
        """Make a move. When this returns it is on disk; when it raises, nothing has changed."""

        def apply(game: Game[S], ctx: Context) -> Outcome[S]:
            deadline = game.standing.deadline
            if move is rules.time_up and (deadline is None or deadline > ctx.now):
                raise Stale("That deadline has moved.")
            if origin.after not in (None, game.moves):
                raise Overtaken("The game moved on just then, so nothing was saved. Try again.")
            return rules.play(game.state, move, ctx)

        name = move.logged_as
        return await self._submit(rules, _checked(game_id), origin, name, apply)

    async def notify(
        self,
        rules: Rules[S, Any],
        game_id: int,
        origin: Origin,
        nudges: Collection[int] | None = None,
    ) -> SavedMove[S]:
        """Queue the notices that are due, or a nudge from the actor to each user in `nudges`."""

        def apply(game: Game[S], ctx: Context) -> Outcome[S]:
            if nudges is not None and ctx.actor not in game.standing.players:
                raise Refusal("Only someone who is in this game can nudge.")
            return Outcome(game.state)

        name = "Notify" if nudges is None else "Nudge"
        game_id = _checked(game_id)
        return await self._submit(
            rules, game_id, origin, name, apply, only_notifies=True, nudges=nudges
        )

    async def strike(
        self, rules: Rules[S, Any], game_id: int, strike: Strike, origin: Origin
    ) -> SavedMove[S]:
        """Take words out of any game, even a finished one. The caller decides who may."""

        def apply(game: Game[S], ctx: Context) -> Outcome[S]:
            return Outcome(game.state, strikes=[strike])

        return await self._submit(rules, _checked(game_id), origin, "Strike", apply)

    async def load(self, rules: Rules[S, Any], game_id: int) -> Game[S]:
        return game_from(await self.database.read_one(_GAME, _checked(game_id)), rules)

    async def history(self, game: Game[Any], viewer: int | None) -> list[LoggedEvent]:
        """The events that `viewer` may read, oldest first. With no viewer, it includes secrets.

        It reads the whole log, so a screen uses `Bookmarks` instead.
        """
        moves = await whole_log(self.database, game.id, game.moves)
        return await asyncio.to_thread(history_in, moves, game.rules, game.state, viewer)

    async def draws(self, game: Game[Any]) -> list[tuple[int, Draw]]:
        """Every roll and shuffle with its move's number. They are secret until the game ends."""
        moves = await whole_log(self.database, game.id, game.moves)
        return [(move.number, draw) for move in moves for draw in decode(move.draws, list[Draw])]

    async def find(self, kind: str, place: Place, *, finished: bool = False) -> Listing | None:
        """The channel's game. A thread with none of its own has its parent channel's.

        With `finished`, a finished game is given if none is running.
        """
        where = {"here": place.channel_id, "parent": place.parent_id or place.channel_id}
        rows = await self.database.read(_ANY_HERE if finished else _RUNNING_HERE, of=kind, **where)
        return listing_from(rows[0]) if rows else None

    async def games_of(self, user: int, *, finished: bool = False) -> list[Listing]:
        """The games that someone is in or invited to, the last played first."""
        query = LISTINGS.join(seats).where(seats.c.user_id == user)
        query = query.where(true() if finished else ~games.c.finished)
        listings = map(listing_from, await self.database.read(query))
        theirs = (g for g in listings if user in g.standing.seated)
        return sorted(theirs, key=lambda listing: -listing.moved_at)

    async def unfinished(
        self, rules: Rules[S, Any], *, or_ended_since: float = math.inf
    ) -> AsyncIterator[list[Game[S]]]:
        """The unfinished games of this kind, and any that ended since then, a few at a time."""
        after = 0
        while rows := await self.database.read(
            _UNFINISHED, of=rules.kind, after=after, since=or_ended_since
        ):
            yield [game for row in rows if (game := readable_game(row, {rules.kind: rules}))]
            after = rows[-1].id

    async def due(self, now: float) -> list[tuple[int, str]]:
        """Id and kind of this process's games with a deadline or notice due, earliest first."""
        query = select(games.c.id, games.c.kind).where(games.c.due_at <= now, self._mine)
        rows = await self.database.read(query.order_by(games.c.due_at))
        return [(row.id, row.kind) for row in rows]

    async def next_deadline(self, after: float) -> float | None:
        """When the next deadline or notice falls due in this process's games."""
        query = select(games.c.due_at).where(games.c.due_at > after, self._mine)
        rows = await self.database.read(query.order_by(games.c.due_at).limit(1))
        return rows[0].due_at if rows else None

    async def _back_up(self) -> None:
        file = backups.new_name(self.backup_folder, "before-upgrade")
        await backups.back_up(self.database, file)
        logger.info("Backed the database up to %s before migrating it", file)

    async def _submit(
        self,
        rules: Rules[S, Any],
        game_id: int,
        origin: Origin,
        name: str,
        apply: Callable[[Game[S], Context], Outcome[S]],
        **flags: Any,
    ) -> SavedMove[S]:
        move = Submission(rules, game_id, origin, name, apply, self, **flags)
        played: SavedMove[S] = await self.writer.submit(play_all, move, game_id)
        for put in played.documents:
            self.shelf.note_saved(put)
        for listener in self.listeners:
            try:
                listener(played)
            except Exception:  # The move is saved, so its caller must not hear of a failure.
                logger.exception(
                    "A listener failed after move %d of %d", played.game.moves, game_id
                )
        return played


def shard_of(guild_id: int, shard_count: int | None) -> int:
    """The shard on which Discord sends a server's events. DMs come on shard 0."""
    return (guild_id >> 22) % (shard_count or 1)


def _checked(game_id: int) -> int:
    """Ids come from buttons, and a forged one could overflow the column."""
    if not _FIRST_ID <= game_id < _FIRST_ID + _IDS:
        raise Gone
    return game_id
