"""Saving a batch of moves: each game's snapshot, log and owed posts go in one transaction."""

import asyncio
import logging
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from msgspec import ValidationError
from sqlalchemy import Row, bindparam, delete, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.chance import Seed
from engine.codec import decode, encode
from engine.erasing import Striker
from engine.game import CHANNEL, Post, Standing
from engine.language import ENGLISH
from engine.refusal import Refusal, Stale
from engine.store.database.tables import bookmarks, games, links, log, played_in, seats
from engine.store.database.writer import write_rows
from engine.store.play import outbox, striking
from engine.store.play.bookmarks import MANY_EVENTS
from engine.store.play.deciding import Submission, decide, log_rows, posts_of
from engine.store.play.snapshots import columns_of, game_from, standing_from
from engine.store.records import Game, Put, SavedMove
from engine.store.shelf import put_all
from engine.words import NOBODY

logger = logging.getLogger(__name__)

MOST_GAMES = 50  # One person can be in this many unfinished games.

_GAMES = select(games, outbox.HAS_PARKED).where(games.c.id.in_(bindparam("ids")))
_SEEN_REQUESTS = select(log.c.request).where(log.c.request.in_(bindparam("ids")))
_LOGGED = select(*log.c["at", "actor", "move"]).where(
    log.c.game_id == bindparam("game"), log.c.number == bindparam("number")
)
_START, _LOG, _SEAT, _LINK = insert(games), insert(log), insert(seats), insert(links)
_BOOKMARK = insert(bookmarks)
_SAVE = update(games).where(games.c.id == bindparam("game"))
_OPEN_GAMES = (
    select(games.c.id, games.c.standing, seats.c.user_id)
    .join(seats)
    .where(seats.c.user_id.in_(bindparam("users")), ~games.c.finished)
)
_RUNNING = select(games.c.id).where(
    played_in(bindparam("channel")), games.c.kind == bindparam("of"), ~games.c.finished
)


class AlreadyStarted(Refusal):
    def __init__(self) -> None:
        super().__init__("That game has already been started.")


@dataclass(slots=True)
class _Draft:
    """A game as the batch's moves have left it so far."""

    game: Game[Any]
    people: set[int]  # Each has a row in `seats`, or will have once the batch is written.
    moved_at: float
    shown: Mapping[str, Post]
    log_size: int = 0  # bytes
    is_new: bool = False
    channels_changed: bool = False
    columns: dict[str, Any] = field(default_factory=dict)


async def play_all(connection: AsyncConnection, moves: list[Submission]) -> list[Any]:
    """Play the moves in order. Each gives its result, or the exception that stopped it."""
    rows = await connection.execute(_GAMES, {"ids": [move.game_id for move in moves]})
    ids = [move.origin.request for move in moves if move.origin.request is not None]
    seen = set(await connection.scalars(_SEEN_REQUESTS, {"ids": ids})) if ids else set()
    batch = _Batch(connection, moves, {row.id: row for row in rows}, seen)
    results = [await batch.play(move) for move in moves]
    await batch.write()
    return results


class _Batch:
    """It plays moves in memory, then writes them all with one statement for each table."""

    def __init__(
        self,
        connection: AsyncConnection,
        moves: list[Submission],
        rows: dict[int, Row[Any]],
        seen_requests: set[int],
    ) -> None:
        self._connection = connection
        self._process = moves[0].process
        self._actors = {move.origin.actor for move in moves}
        self._open_games: dict[int, list[Any]] = {}  # They are read when somebody joins a game.
        self._rows = rows
        self._seen_requests = seen_requests
        self._drafts: dict[int, _Draft] = {}
        self._log: list[dict[str, Any]] = []
        self._bookmarks: list[dict[str, Any]] = []
        self._seats: list[dict[str, int]] = []
        self._documents: list[Put] = []
        self._changes: list[outbox.ChangedPost] = []
        # Each striking move comes with the number of changed posts before its own.
        self._strikes: list[tuple[SavedMove[Any], Striker, int]] = []

    async def play(self, move: Submission) -> SavedMove[Any] | Exception:
        origin = move.origin
        if move.last_try is not None and await self._is_logged(move, move.last_try.game):
            return move.last_try
        try:
            if origin.request in self._seen_requests:
                raise Stale("That has already been done.")
            draft = self._draft_for(move)
            decision = decide(draft.game, draft.shown, draft.moved_at, move)
            played, shown, owed, is_public, striker, is_hidden = decision
            # Encode it all now, so that a fault in one game's output fails only this move.
            columns = columns_of(played.game)
            _must_open(played.game, columns["state"])
            if len(played.outcome.events) > MANY_EVENTS:  # An import would stall the event loop.
                rows = await asyncio.to_thread(log_rows, played, move, columns["state"])
            else:
                rows = log_rows(played, move, columns["state"])
            changes = outbox.changes(played, owed, origin, is_hidden)
        except Exception as error:
            return error
        if refusal := await self._past_a_limit(draft, played.game):
            return refusal

        # Everyone in the game can read this time, so a move made in secret must leave it alone.
        if is_public and not move.only_notifies:
            draft.moved_at = origin.now
        draft.channels_changed |= played.game.standing.channels != draft.game.standing.channels
        draft.game, draft.shown = played.game, shown
        self._seat(draft, rows.named | _people_in(played))
        draft.columns = {**columns, "moved_at": draft.moved_at, "people": encode(draft.people)}
        draft.log_size += sum(len(row["events"]) + len(row["draws"]) for row in rows.log)
        draft.columns["size"] = draft.log_size + len(columns["state"])
        self._drafts[move.game_id] = draft
        self._log += rows.log
        self._bookmarks += rows.bookmarks
        if striker:
            self._strikes.append((played, striker, len(self._changes)))
        self._changes += changes
        self._documents += played.documents
        if origin.request is not None:
            self._seen_requests.add(origin.request)
        move.last_try = played
        return played

    async def write(self) -> None:
        changed = self._drafts.values()
        for statement, rows in (
            (_START, [_new_row(d) for d in changed if d.is_new]),
            (_SAVE, [{**d.columns, "game": d.game.id} for d in changed if not d.is_new]),
            (_LOG, self._log),
            (_BOOKMARK, self._bookmarks),
            (_SEAT, self._seats),
        ):
            await write_rows(self._connection, statement, rows)
        for game in (draft.game for draft in changed if draft.channels_changed):
            await self._connection.execute(delete(links).filter_by(game_id=game.id))
            linked = [
                {"channel_id": one, "game_id": game.id} for one in set(game.standing.channels)
            ]
            await write_rows(self._connection, _LINK, linked)
        await put_all(self._connection, self._documents)
        await outbox.owe(self._connection, self._changes, self._process.edits_freely)
        for played, striker, earlier in self._strikes:
            newer = {change.address for change in self._changes[earlier:]}
            await striking.from_the_past(self._connection, played, striker, newer)
        # A public move may mean that the channel works again, so retry what Discord refused.
        public = {change.played.game.id for change in self._changes if change.post.to == CHANNEL}
        if parked := [id for id, row in self._rows.items() if id in public and row.has_parked]:
            await outbox.unpark(self._connection, parked)

    async def _is_logged(self, move: Submission, game: Game[Any]) -> bool:
        rows = await self._connection.execute(_LOGGED, {"game": game.id, "number": game.moves})
        return rows.first() == (move.origin.now, move.origin.actor, move.name)

    def _draft_for(self, move: Submission) -> _Draft:
        origin, rules = move.origin, move.rules
        if move.starts:
            if move.game_id in self._rows or move.game_id in self._drafts:
                raise AlreadyStarted
            assert origin.place is not None
            game = Game(
                move.game_id,
                rules,
                origin.place._replace(parent_id=0),
                state=None,
                seed=Seed.new(),
                standing=Standing(),
                moves=0,
                language=origin.language or ENGLISH,
            )
            return _Draft(game, set(), origin.now, {}, is_new=True)
        draft = self._drafts.get(move.game_id)
        if draft is not None and draft.game.rules is rules:
            return draft
        row = self._rows.get(move.game_id)
        game = game_from(row, rules)
        assert row is not None
        people, shown = decode(row.people, set[int]), posts_of(rules, game.state)
        return _Draft(game, people, row.moved_at, shown, row.size - len(row.state))

    def _seat(self, draft: _Draft, people: set[int]) -> None:
        """Record that these people have data in the game. An erased person's id is negative."""
        new = {user for user in people if user > NOBODY} - draft.people
        self._seats += ({"user_id": user, "game_id": draft.game.id} for user in new)
        draft.people |= new

    async def _past_a_limit(self, draft: _Draft, game: Game[Any]) -> Refusal | None:
        """The rules see only their own game, so the limits that span games are checked here."""
        had = draft.game.channels if draft.game.moves else ()
        for channel_id in set(game.channels).difference(had):
            if not game.rules.one_per_channel or not await self._has_another(channel_id, game):
                continue
            if channel_id != game.place.channel_id:
                return Refusal("That channel belongs to another {game} game.", game=game.rules.name)
            return Refusal(
                "This channel already has its {game} game. "
                "End that one first, or start yours in a thread.",
                game=game.rules.name,
            )
        for user in set(game.standing.players) - {NOBODY, *draft.game.standing.players}:
            if await self._unfinished_games(user) >= MOST_GAMES:
                return Refusal(
                    "One person can be in at most {limit} unfinished games. "
                    "/games lists yours: end one first.",
                    limit=MOST_GAMES,
                )
        return None

    async def _has_another(self, channel_id: int, game: Game[Any]) -> bool:
        """Whether the channel has another running game of this kind, saved or in this batch."""
        rows = await self._connection.scalars(
            _RUNNING, {"channel": channel_id, "of": game.rules.kind}
        )
        return bool(set(rows) - self._drafts.keys() - {game.id}) or any(
            other.rules is game.rules
            and other.id != game.id
            and channel_id in other.channels
            and not other.standing.finished
            for other in (draft.game for draft in self._drafts.values())
        )

    async def _unfinished_games(self, user: int) -> int:
        if user not in self._open_games:
            # Read the games of all the batch's actors at once, since they may be joining too.
            users = {user, *self._actors} - self._open_games.keys()
            self._open_games |= {one: [] for one in users}
            for row in await self._connection.execute(_OPEN_GAMES, {"users": list(users)}):
                self._open_games[row.user_id].append(row)
        standings = {row.id: standing_from(row) for row in self._open_games[user]}
        standings |= {id: draft.game.standing for id, draft in self._drafts.items()}
        # Someone who is shut out of a game can't end it, so it doesn't count against them.
        running = (s for s in standings.values() if not s.finished and user not in s.away)
        return sum(user in s.players for s in running)


def _must_open(game: Game[Any], state: bytes) -> None:
    """A field's limits are checked only on reading, so a value past one would lock the game."""
    try:
        decode(state, game.rules.state)
    except ValidationError as error:
        logger.warning("A move would have left game %d unreadable: %s", game.id, error)
        raise Refusal("That is past what a game can hold, so nothing was changed.") from None


def _people_in(played: SavedMove[Any]) -> set[int]:
    """News can be for someone who is no player, such as a person who is dealt a hand."""
    told = (news.who for news in played.outcome.news)
    return {played.actor, *played.game.standing.seated, *told}


def _new_row(draft: _Draft) -> dict[str, Any]:
    game = draft.game
    where = {"guild_id": game.place.guild_id, "channel_id": game.place.channel_id}
    return {**draft.columns, **where, "id": game.id, "kind": game.rules.kind}
