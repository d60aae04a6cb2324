"""The one way to make a move: load, ask the rules, and write snapshot, log and posts together."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from sqlalchemy import Row, bindparam, delete, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from engine import notices
from engine.chance import Chance, Seed
from engine.codec import decode, encode, stamped
from engine.erasing import accounts_in, authors_in
from engine.game import CHANNEL, Context, Outcome, Post, Rules, Standing, Worth
from engine.language import ENGLISH, speaking
from engine.notices import Notices
from engine.refusal import Refusal, Stale
from engine.store.database.tables import games, links, log, played_in, seats
from engine.store.database.writer import write_rows
from engine.store.play import outbox
from engine.store.play.pages import MANY_EVENTS, in_thread_if
from engine.store.play.snapshots import columns_of, game_from, standing_from
from engine.store.records import Game, Origin, Played, Put
from engine.store.shelf import put_all
from engine.words import NOBODY

MOST_GAMES = 50  # unfinished, for one person

_GAMES = select(games, outbox.HAS_PARKED).where(games.c.id.in_(bindparam("ids")))
_PLAYED = select(log.c.request).where(log.c.request.in_(bindparam("ids")))
_LOGGED = select(*log.c["at", "actor", "move"]).where(
    log.c.game_id == bindparam("game"), log.c.number == bindparam("number")
)
_START, _LOG, _SEAT, _LINK = insert(games), insert(log), insert(seats), insert(links)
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


class Process(Protocol):
    """What a process knows that the database doesn't."""

    listening_since: Callable[[int], float]
    edits_freely: Callable[[int], bool]


@dataclass(slots=True)
class Request:
    rules: Rules[Any, Any]
    game_id: int
    origin: Origin
    name: str  # for the log
    step: Callable[[Game[Any], Context], Outcome[Any]]
    process: Process
    starts: bool = False
    notifies: bool = False  # it changes no state, and is there only for notices
    nudges: Collection[int] | None = None
    tried: Played[Any] | None = None  # what came of it in a transaction that may have committed


@dataclass(slots=True)
class _Pending:
    """A game as it stands within the transaction."""

    game: Game[Any]
    people: set[int]
    moved_at: float
    posts: Mapping[str, Post]  # that its state has, by key
    is_new: bool = False
    relinked: bool = False
    columns: dict[str, Any] = field(default_factory=dict)


async def play_all(connection: AsyncConnection, requests: list[Request]) -> list[Any]:
    rows = await connection.execute(_GAMES, {"ids": [r.game_id for r in requests]})
    ids = [r.origin.request for r in requests if r.origin.request is not None]
    played = set(await connection.scalars(_PLAYED, {"ids": ids})) if ids else set()
    batch = _Batch(connection, requests, {row.id: row for row in rows}, played)
    results = [await batch.play(request) for request in requests]
    await batch.write()
    return results


class _Batch:
    def __init__(
        self,
        connection: AsyncConnection,
        requests: list[Request],
        rows: dict[int, Row[Any]],
        played: set[int],
    ) -> None:
        self._connection = connection
        self._process = requests[0].process
        self._actors = {request.origin.actor for request in requests}
        self._open_games: dict[int, list[Any]] = {}  # by person, once one of them joins any
        self._rows = rows
        self._played = played
        self._pending: dict[int, _Pending] = {}
        self._log: list[dict[str, Any]] = []
        self._seats: list[dict[str, int]] = []
        self._documents: list[Put] = []
        self._changes: list[outbox.Change] = []

    async def play(self, request: Request) -> Played[Any] | Exception:
        origin = request.origin
        if request.tried is not None and await self._is_logged(request, request.tried.game):
            return request.tried
        try:
            if origin.request in self._played:
                raise Stale("That has already been done.")
            pending = self._pending_for(request)
            played, kept, posts, is_public = _decide(pending, request)
            # Encoded now, so that a fault in one game's output fails that move alone.
            columns = columns_of(played.game)
            is_long = len(played.outcome.events) > MANY_EVENTS
            rows, named = await in_thread_if(is_long, _log_rows, played, request, columns["state"])
            changes = outbox.changes(played, posts, origin)
        except Exception as error:
            return error
        if refusal := await self._past_a_limit(pending, played.game):
            return refusal

        # Everyone in the game can read this time, so a move made in secret must leave it alone.
        if is_public and not request.notifies:
            pending.moved_at = origin.now
        pending.relinked |= played.game.standing.channels != pending.game.standing.channels
        game = pending.game = played.game
        pending.posts = kept
        people = {origin.actor, *named, *game.standing.players, *game.standing.waiting_for}
        people |= {news.who for news in played.outcome.news}  # such as someone dealt a hand
        people = {user for user in people if user > NOBODY}  # the erased have ids below it
        self._seats += ({"user_id": user, "game_id": game.id} for user in people - pending.people)
        pending.people |= people
        pending.columns = {
            **columns,
            "moved_at": pending.moved_at,
            "people": encode(pending.people),
        }
        self._pending[game.id] = pending
        self._log += rows
        self._changes += changes
        self._documents += played.documents
        if origin.request is not None:
            self._played.add(origin.request)
        request.tried = played
        return played

    async def write(self) -> None:
        changed = self._pending.values()
        for statement, rows in (
            (_START, [_new_row(d) for d in changed if d.is_new]),
            (_SAVE, [{**d.columns, "game": d.game.id} for d in changed if not d.is_new]),
            (_LOG, self._log),
            (_SEAT, self._seats),
        ):
            await write_rows(self._connection, statement, rows)
        for game in (pending.game for pending in changed if pending.relinked):
            await self._connection.execute(delete(links).filter_by(game_id=game.id))
            linked = [
                {"channel_id": one, "game_id": game.id} for one in set(game.standing.channels)
            ]
            await write_rows(self._connection, _LINK, linked)
        await put_all(self._connection, self._documents)
        await outbox.owe(self._connection, self._changes, self._process.edits_freely)
        public = {change.played.game.id for change in self._changes if change.post.to == CHANNEL}
        if parked := [id for id, row in self._rows.items() if id in public and row.has_parked]:
            await outbox.unpark(self._connection, parked)

    async def _is_logged(self, request: Request, game: Game[Any]) -> bool:
        rows = await self._connection.execute(_LOGGED, {"game": game.id, "number": game.moves})
        return rows.first() == (request.origin.now, request.origin.actor, request.name)

    def _pending_for(self, request: Request) -> _Pending:
        if request.starts:
            if request.game_id in self._rows or request.game_id in self._pending:
                raise AlreadyStarted
            assert request.origin.place is not None
            place = request.origin.place._replace(parent_id=0)
            game = Game(
                request.game_id,
                request.rules,
                place,
                None,
                Seed.new(),
                Standing(),
                0,
                language=request.origin.language or ENGLISH,
            )
            return _Pending(game, set(), request.origin.now, {}, is_new=True)
        pending = self._pending.get(request.game_id)
        if pending is not None and pending.game.rules is request.rules:
            return pending
        row = self._rows.get(request.game_id)
        game = game_from(row, request.rules)
        assert row is not None
        posts = {post.key: post for post in game.rules.posts(game.state)}
        return _Pending(game, decode(row.people, set[int]), row.moved_at, posts)

    async def _past_a_limit(self, pending: _Pending, game: Game[Any]) -> Refusal | None:
        taken = set(game.channels).difference(pending.game.channels if pending.game.moves else ())
        for channel_id in taken if game.rules.one_per_channel else ():
            if not await self._has_another(channel_id, game):
                continue
            if channel_id != game.place.channel_id:
                return Refusal("That channel belongs to another {game} game.", game=game.rules.name)
            return Refusal(
                "This channel already has its {game} game. "
                "End that one first, or start yours in a thread.",
                game=game.rules.name,
            )
        for user in set(game.standing.players) - {NOBODY, *pending.game.standing.players}:
            if await self._unfinished_games(user) >= MOST_GAMES:
                return Refusal(
                    "One person can be in at most {limit} unfinished games. "
                    "/games lists yours: end one first.",
                    limit=MOST_GAMES,
                )
        return None

    async def _has_another(self, channel_id: int, game: Game[Any]) -> bool:
        rows = await self._connection.scalars(
            _RUNNING, {"channel": channel_id, "of": game.rules.kind}
        )
        return bool(set(rows) - self._pending.keys() - {game.id}) or any(
            other.rules is game.rules
            and other.id != game.id
            and channel_id in other.channels
            and not other.standing.finished
            for other in (pending.game for pending in self._pending.values())
        )

    async def _unfinished_games(self, user: int) -> int:
        if user not in self._open_games:
            users = {user, *self._actors} - self._open_games.keys()
            self._open_games |= {one: [] for one in users}
            for row in await self._connection.execute(_OPEN_GAMES, {"users": list(users)}):
                self._open_games[row.user_id].append(row)
        standings = {row.id: standing_from(row) for row in self._open_games[user]}
        standings |= {id: pending.game.standing for id, pending in self._pending.items()}
        return sum(user in s.players and not s.finished for s in standings.values())


def _decide(
    pending: _Pending, request: Request
) -> tuple[Played[Any], dict[str, Post], list[tuple[Post, Worth]], bool]:
    """The move, the posts of its new state, all that it owes, and whether others can see it."""
    game, origin, rules = pending.game, request.origin, request.rules
    ctx = _context(game, request)
    with speaking(origin.language or game.language):  # for text that becomes part of the story
        outcome = request.step(game, ctx)
    standing = rules.standing(outcome.state)
    kept = {post.key: post for post in rules.posts(outcome.state)}
    owed = [
        (post, rules.worth(old and old.view, post.view))
        for key, post in ({post.key: post for post in outcome.posts} | kept).items()
        # Someone who has erased their data has a negative id, and gets no DM.
        if (old := pending.posts.get(key)) != post and post.to >= CHANNEL
    ]
    is_public = standing != game.standing or any(post.to == CHANNEL for post, _ in owed)
    to_tell, due = _notices(pending, request, outcome, standing, is_public)
    owed += [(notice, Worth.NEWS) for notice in due]
    after = Game(
        game.id,
        rules,
        game.place,
        outcome.state,
        ctx.chance.seed,
        standing,
        game.moves + len(_parts(outcome)),
        to_tell,
        game.language,
    )
    documents = origin.documents(standing) if origin.documents else ()
    played = Played(after, origin.actor, outcome, ctx.chance.draws, [], documents)
    return played, kept, owed, is_public


def _context(game: Game[Any], request: Request) -> Context:
    origin, place = request.origin, request.origin.place
    if place is not None:
        game.admit(origin.actor, place)
    return Context(
        origin.actor,
        origin.now,
        Chance(game.seed, origin.request or 0),
        origin.admin and place is not None and game.is_near(place),
        min(request.process.listening_since(game.place.guild_id), origin.now),
        place.channel_id if place and game.is_at(place) else 0,
        place is not None and game.is_private(place, origin.in_private_thread),
    )


def _notices(
    pending: _Pending, request: Request, outcome: Outcome[Any], standing: Standing, is_public: bool
) -> tuple[Notices, list[Post]]:
    """The game's notices after the move, and those that go out now."""
    game, rules, actor, now = pending.game, request.rules, request.origin.actor, request.origin.now
    pace, channel_id = rules.pace(outcome.state), game.place.channel_id
    after = notices.after_move(
        game.notices,
        notices.waits_in(rules, outcome.state, standing),
        outcome.news,
        version=rules.version,
        pace=pace,
        now=pending.moved_at if request.notifies else now,  # for a wait older than its record
        actor=actor,
        in_public=is_public,
    )
    if request.nudges is not None:
        return notices.nudge(after, request.nudges, actor, pace, now, channel_id)
    after, due = notices.take_due(after, pace, now, channel_id)
    if request.notifies and after == game.notices and not is_public:
        raise Stale("Nothing is due.")
    return after, due


def _parts(outcome: Outcome[Any]) -> range:
    """Where each of a move's rows starts. An import in one row would hold up other games."""
    return range(0, len(outcome.events) or 1, MANY_EVENTS)


def _log_rows(
    played: Played[Any], request: Request, state: bytes
) -> tuple[list[dict[str, Any]], set[int]]:
    """With the people whom they or the state name, who need not be at the table."""
    game, origin, events = played.game, request.origin, played.outcome.events
    parts = [
        stamped(events[at : at + MANY_EVENTS], game.rules.version) for at in _parts(played.outcome)
    ]
    # A character that comes from another game brings the Tags that others wrote for it,
    # and a chronicle may keep a message by anyone.
    named = authors_in(state).union(*map(authors_in, parts))
    if request.starts:  # and an import brings a whole history
        named |= accounts_in(b"".join([state, *parts]))
    each = {"game_id": game.id, "at": origin.now, "actor": origin.actor}
    rows = [
        {**each, "number": number, "request": None, "move": "", "events": part, "draws": b"[]"}
        for number, part in enumerate(parts, game.moves + 1 - len(parts))
    ]
    rows[-1] |= {"request": origin.request, "move": request.name, "draws": encode(played.draws)}
    return rows, named


def _new_row(pending: _Pending) -> dict[str, Any]:
    game = pending.game
    guild_id, channel_id, _ = game.place
    where = {"guild_id": guild_id, "channel_id": channel_id}
    return {
        **pending.columns,
        **where,
        "id": game.id,
        "kind": game.rules.kind,
        "language": game.language,
    }
