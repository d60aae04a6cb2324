import asyncio

import pytest
from sqlalchemy import text

from engine.store.database.connections import Database
from engine.store.database.sqlite import READ_AHEAD, connect


@pytest.mark.parametrize("count", [1, READ_AHEAD - 1, READ_AHEAD, READ_AHEAD + 1, 3 * READ_AHEAD])
async def test_every_row_comes_once_however_it_is_fetched(tmp_path, count):
    database = Database(f"sqlite:///{tmp_path}/rows.db")
    upto = f"SELECT 0 UNION ALL SELECT n + 1 FROM upto WHERE n + 1 < {count}"
    query = text(f"WITH RECURSIVE upto(n) AS ({upto}) SELECT n FROM upto")
    assert [row.n for row in await database.read(query)] == list(range(count))
    async with database.reading.connect() as connection, connection.stream(query) as result:
        streamed = [row.n async for rows in result.partitions(7) for row in rows]
    assert streamed == list(range(count))
    await database.close()


async def test_a_connection_that_is_stopped_while_it_closes_does_not_hang(tmp_path):
    """SQLAlchemy does that to a read that is cancelled twice, as one can be when the bot stops."""
    connection = await connect(str(tmp_path / "rows.db"))
    closing = asyncio.create_task(connection.close())
    await asyncio.sleep(0)
    connection.stop()
    await asyncio.wait_for(closing, 10)
