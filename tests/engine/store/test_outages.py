"""A database that fails: whatever a move's caller is told must be true."""

import asyncio
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import event

from benchmarks.wire import until
from benchmarks.wire.cable import Cable
from engine.store import Store, Unsaved
from tests.engine.store.test_moves import ANN, TABLE, by, change_row, start
from tests.pig.rules import PIG, Roll, begin


@pytest.fixture
async def cable(database_url):
    if database_url.startswith("sqlite"):
        pytest.skip("only PostgreSQL is reached over a network")
    async with Cable(database_url) as cable:
        yield cable


@pytest.fixture
async def distant(cable):
    store = Store(cable.url)
    yield store
    await store.close()


async def test_a_locked_file_saves_nothing_and_then_works(database_url, monkeypatch):
    if not database_url.startswith("sqlite"):
        pytest.skip("only SQLite is a file")
    monkeypatch.setattr("engine.store.database.connections.PATIENCE", 0.05)
    store = Store(database_url)
    game_id = await start(store)
    with closing(sqlite3.connect(store.database.file, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(Unsaved):
            await store.play(PIG, game_id, Roll(0), by(ANN))
    assert (await store.play(PIG, game_id, Roll(0), by(ANN))).game.moves == 2
    await store.close()


async def test_a_server_that_goes_away_saves_nothing_and_then_works(cable, distant):
    game_id = await start(distant)
    cable.unplug()
    for attempt in (distant.play(PIG, game_id, Roll(0), by(ANN)), distant.load(PIG, game_id)):
        with pytest.raises(Unsaved):
            await attempt
    cable.plugged_in = True
    assert (await distant.play(PIG, game_id, Roll(0), by(ANN))).game.moves == 2


async def test_a_server_that_falls_silent_is_given_up_on(cable, distant, monkeypatch):
    game_id = await start(distant)
    await distant.load(PIG, game_id)
    cable.silent = True
    with monkeypatch.context() as hurry:
        hurry.setattr(distant.database, "silence", 0.2)
        attempts = distant.play(PIG, game_id, Roll(0), by(ANN)), distant.load(PIG, game_id)
        async with asyncio.timeout(15):
            results = await asyncio.gather(*attempts, return_exceptions=True)
    assert [type(result) for result in results] == [Unsaved, Unsaved]
    cable.silent = False
    assert (await distant.play(PIG, game_id, Roll(0), by(ANN))).game.moves == 2


async def test_a_server_that_falls_silent_amid_many_rows_is_given_up_on(cable, distant):
    """psycopg sends the rows of one statement in a pipeline, which has its own way to end."""

    def fall_silent(connection, cursor, statement, values, context, has_many_rows):
        cable.silent |= has_many_rows

    ids = await start(distant), await start(distant)
    event.listen(distant.database.writing.sync_engine, "before_cursor_execute", fall_silent)
    distant.database.silence = 1
    moves = [distant.play(PIG, game_id, Roll(0), by(ANN)) for game_id in ids]
    async with asyncio.timeout(20):
        results = await asyncio.gather(*moves, return_exceptions=True)
    assert cable.silent and [type(result) for result in results] == [Unsaved, Unsaved]


@pytest.mark.parametrize("request_id", [None, 77])
@pytest.mark.parametrize("committed", [False, True])
async def test_a_commit_whose_answer_is_lost_is_played_once(cable, distant, committed, request_id):
    game_id = await start(distant)
    cable.trap = b"Roll", committed
    move = asyncio.create_task(distant.play(PIG, game_id, Roll(0), by(ANN, request_id)))
    await until(lambda: not cable.plugged_in)
    with pytest.raises(Unsaved):  # later moves are not kept waiting
        await start(distant)
    assert not move.done(), "it can't be known yet"

    cable.plugged_in = True
    played = await move
    game = await distant.load(PIG, game_id)
    assert (game.moves, game.state) == (2, played.game.state)
    assert [stored.view for stored in played.posts] == [
        stored.view for stored in await distant.outbox.collect(game_id)
    ]


async def test_a_game_with_an_unreadable_standing_keeps_nobody_from_their_others(store):
    broken, whole = await start(store), await start(store)
    await change_row(store, broken, standing=b"{")
    assert [game.id for game in await store.games_of(ANN)] == [whole]
    await store.start(PIG, lambda ctx: begin(ctx, 99, "tea"), by(ANN, place=TABLE))
