import asyncio
import threading

import pytest
from sqlalchemy import text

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
