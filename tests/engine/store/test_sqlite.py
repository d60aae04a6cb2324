import asyncio
import sqlite3
import threading
from contextlib import closing

import pytest
from sqlalchemy import event, text

from engine.store import Store, quota
from engine.store.database.connections import Database

SLOW = text(
    "WITH RECURSIVE upto(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM upto WHERE n < 100000) "
    "SELECT count(*) FROM upto"
)


async def assert_nothing_outlives(database, threads_before):
    """A task that is left keeps the bot from exiting, and a thread outlives its event loop."""
    await database.close()
    assert asyncio.all_tasks() == {asyncio.current_task()}
    for thread in set(threading.enumerate()) - threads_before:
        thread.join(5)
        assert not thread.is_alive()


@pytest.mark.parametrize("turns", range(1, 4))
async def test_a_read_that_is_cancelled_again_and_again_leaves_nothing_running(tmp_path, turns):
    threads = set(threading.enumerate())
    database = Database(f"sqlite:///{tmp_path}/rows.db")
    await database.read(text("SELECT 1"))
    read = asyncio.create_task(database.read(SLOW))
    while not read.done():
        for _ in range(turns):
            await asyncio.sleep(0)
        read.cancel()
    await assert_nothing_outlives(database, threads)


async def test_closing_waits_for_a_read_that_nobody_waits_for_any_more(tmp_path):
    threads = set(threading.enumerate())
    database = Database(f"sqlite:///{tmp_path}/rows.db")
    read = asyncio.create_task(database.read_one(SLOW, 1))
    await asyncio.sleep(0)
    read.cancel()
    await asyncio.wait([read])
    await assert_nothing_outlives(database, threads)


async def test_a_servers_quota_is_summed_without_reading_its_games(tmp_path):
    store, asked = Store(f"sqlite:///{tmp_path}/games.db"), []
    await store.open()
    reading = store.database.reading.sync_engine
    event.listen(reading, "before_cursor_execute", lambda *call: asked.append(call[2:4]))
    await quota.refuse_if_full(store.database, person=0, server=100)
    await store.close()

    ((statement, values),) = asked
    with closing(sqlite3.connect(store.database.file)) as connection:
        plan = connection.execute(f"EXPLAIN QUERY PLAN {statement}", values).fetchall()
    (of_games,) = (step for *_, step in plan if " games " in step)
    assert of_games.startswith("SEARCH games USING COVERING INDEX")
