"""The store beside the two usual ways to keep a game, on the same tables and the same settings.

For each move, every side reads a 4 KB snapshot, plays, and durably writes the snapshot, a log row
and two posts. Only the store also checks that the interaction is new.
"""

import asyncio
import gc
import sqlite3
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AsyncExitStack, closing, contextmanager
from itertools import count
from typing import Any

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import bindparam, select
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import DeclarativeBase

from benchmarks.speed.plan import Figures, Plan
from benchmarks.speed.rig import CROWD
from engine.codec import decode, encode
from engine.game import Event, Move, Outcome, Post, Rules, Standing, View
from engine.store import Origin, Place, Store
from engine.store.database.connections import PRAGMAS
from engine.store.database.tables import games, log, posts
from ops.run import COLLECT_AFTER

ACTOR = 1 << 60
_requests = count(ACTOR)


class Sheet(Struct, frozen=True):
    name: str
    ratings: dict[str, int]
    tags: tuple[str, ...]
    story: str


class Tale(Struct, frozen=True):
    turn: int
    sheets: tuple[Sheet, ...]


class Told(Event, frozen=True):
    turn: int
    text: str


class Shown(View, frozen=True):
    turn: int
    sheet: Sheet


def _begin() -> Tale:
    ratings = {f"Strategy {n}": n for n in range(9)}
    tags = tuple(f"Tag number {n}" for n in range(8))
    return Tale(0, tuple(Sheet(f"Hero {n}", ratings, tags, "Once more. " * 18) for n in range(8)))


def _play(tale: Tale) -> Outcome[Tale]:
    turn = tale.turn + 1
    shown = [Post(f"sheet:{n}", Shown(turn, tale.sheets[n])) for n in range(2)]
    return Outcome(replace(tale, turn=turn), [Told(turn, "And then. " * 15)], shown)


RULES: Rules[Tale, Move] = Rules(
    kind="tale",
    name="Tale",
    state=Tale,
    events=Told,
    views=Shown,
    play=lambda tale, move, ctx: _play(tale),
    standing=lambda tale: Standing(),
    view=lambda tale, viewer: tale,
)


class _Mapped(DeclarativeBase):
    pass


_Game: Any = type("Game", (_Mapped,), {"__table__": games})
_Entry: Any = type("Entry", (_Mapped,), {"__table__": log})
_Post: Any = type("Post", (_Mapped,), {"__table__": posts})
_SHEETS = select(_Post).where(_Post.game_id == bindparam("game")).order_by(_Post.position)


def _entry(game_id: int, number: int, outcome: Outcome[Tale]) -> dict[str, Any]:
    row = {"game_id": game_id, "number": number, "at": time.time(), "actor": ACTOR, "move": "Move"}
    return row | {"request": next(_requests), "events": encode(outcome.events), "draws": b"[]"}


async def _by_store(store: Store, game_id: int) -> None:
    await store.play(RULES, game_id, Move(), Origin(time.time(), ACTOR, request=next(_requests)))


async def _by_orm(store: Store, game_id: int) -> None:
    """On one writing connection, without which most moves would fail as "database is locked"."""
    async with AsyncSession(store.database.writing) as session, session.begin():
        game = await session.get_one(_Game, game_id)
        outcome = _play(decode(game.state, Tale))
        rows = await session.scalars(_SHEETS, {"game": game_id})
        for row, post in zip(rows, outcome.posts, strict=True):
            row.view, row.revision, row.state = encode(post.view), row.revision + 1, "owed"
        game.state, game.moves, game.moved_at = encode(outcome.state), game.moves + 1, time.time()
        session.add(_Entry(**_entry(game_id, game.moves, outcome)))


def _by_hand(connection: sqlite3.Connection, game_id: int) -> None:
    run = connection.execute
    run("BEGIN IMMEDIATE")
    state, moves = run("SELECT state, moves FROM games WHERE id = ?", [game_id]).fetchone()
    outcome = _play(decode(state, Tale))
    saved = encode(outcome.state), moves + 1, time.time(), game_id
    run("UPDATE games SET state = ?, moves = ?, moved_at = ? WHERE id = ?", saved)
    run(
        "INSERT INTO log VALUES (:game_id, :number, :at, :actor, :request, :move, :events, :draws)",
        _entry(game_id, moves + 1, outcome),
    )
    connection.executemany(
        "UPDATE posts SET view = ?, revision = revision + 1, state = 'owed' WHERE address = ?",
        [(encode(post.view), f"{game_id}/{post.key}") for post in outcome.posts],
    )
    run("COMMIT")


async def measure(plan: Plan) -> Figures:
    async with AsyncExitStack() as held:
        ours, orm, raw = (Store(plan.database(name)) for name in ("ours", "orm", "raw"))
        ids = [ours.new_id() for _ in range(CROWD)]
        for store in (ours, orm, raw):
            held.push_async_callback(store.close)
            await store.open()
            origin = Origin(time.time(), place=Place(1, 1))
            await asyncio.gather(
                *(store.start(RULES, lambda _: _play(_begin()), origin, id) for id in ids)
            )
        file = str(raw.database.file)
        connection = held.enter_context(closing(sqlite3.connect(file, isolation_level=None)))
        for pragma in PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")

        async def serially(game_id: int) -> None:
            _by_hand(connection, game_id)

        ways: list[tuple[Callable[[int], Awaitable[None]], int]] = [
            (lambda game_id: _by_store(ours, game_id), 5),
            (lambda game_id: _by_orm(orm, game_id), 1),  # it is slow, so it makes fewer
            (serially, 5),
        ]
        held.enter_context(_collecting_as_the_bot_does())
        seconds = [0.0] * len(ways)  # for one move in each game
        for _ in plan.rounds("Stores", 6, 2):
            for place, (move, times) in enumerate(ways):
                began = time.perf_counter()
                await asyncio.gather(*(_again(move, game_id, times) for game_id in ids))
                seconds[place] += (time.perf_counter() - began) / times
    return {
        "store_vs_orm": seconds[1] / seconds[0],
        "store_vs_raw": seconds[2] / seconds[0],
        "store_moves_per_second": CROWD * plan.size(6, 2) / seconds[0],
        "snapshot_bytes": len(encode(_begin())),
    }


@contextmanager
def _collecting_as_the_bot_does() -> Iterator[None]:
    usual = gc.get_threshold()
    gc.set_threshold(COLLECT_AFTER)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


async def _again(move: Callable[[int], Awaitable[None]], game_id: int, times: int) -> None:
    for _ in range(times):
        await move(game_id)
