"""The speed benchmark writes to the tables itself, so a new column could break it unseen."""

import pytest
from sqlalchemy import func, select

from benchmarks.speed import stock
from benchmarks.speed.hall import Hall
from benchmarks.speed.plan import Plan
from benchmarks.speed.rig import running
from engine.store.database import tables

pytestmark = pytest.mark.wire


async def test_games_are_played_and_counted_beside_a_stock_of_copies(tmp_path):
    url = await Plan(tmp_path, True, None).stocked("few", 40, 3)
    async with running(url) as rig, Hall.of(rig, 4) as hall:
        for table, rows in ((tables.games, 40), (tables.log, 120), (tables.posts, 120)):
            assert await hall.database.read(select(func.count()).select_from(table)) == [(rows,)]
        for _ in range(3):
            await hall.round()
            stock.age(hall, 10)
        assert hall.padding == 40
        assert (await hall.spent()).moves >= 12
