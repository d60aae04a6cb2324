import asyncio
import logging
import socket
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import aiohttp
import pytest
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import text

from benchmarks.wire import until
from engine.refusal import Refusal
from engine.store import Kind, Origin, Place, Unsaved
from engine.store.database.condition import Damaged
from ops import health
from ops.config import Config
from tests.pig.rules import PIG, begin

HOST = "127.0.0.1"


@pytest.fixture
def port():
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return probe.getsockname()[1]


@pytest.fixture
def bot(store):
    """The few things that health reads."""
    return SimpleNamespace(
        store=store,
        games={"pig": None, "chess": None},
        guilds=[object()],
        latencies=[(3, 0.25)],
        shards={3: SimpleNamespace(is_closed=lambda: False)},
        is_ready=lambda: True,
    )


async def get(port, path):
    async with aiohttp.request("GET", f"http://{HOST}:{port}{path}") as response:
        return response.status, await response.text()


async def metrics(port):
    families = text_string_to_metric_families((await get(port, "/metrics"))[1])
    return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}


def test_it_is_off_and_on_loopback_by_default():
    assert (Config().health_port, Config().health_host) == (0, HOST)


async def test_health_names_what_is_wrong(bot, port, monkeypatch):
    async def away(*_):
        raise Unsaved

    async with health.serving(bot, HOST, port):
        assert await get(port, "/healthz") == (200, "ok\n")
        monkeypatch.setattr(bot.store.database, "read", away)
        assert await get(port, "/healthz") == (503, "the database is out of reach\n")
        assert (await metrics(port))["dreamtable_healthy",] == 0
        bot.shards[3].is_closed = lambda: True
        assert await get(port, "/healthz") == (503, "not connected to Discord on shard 3\n")
        bot.is_ready = lambda: False
        assert await get(port, "/healthz") == (503, "starting\n")


async def test_metrics_count_moves_games_messages_and_errors(bot, port):
    async with health.serving(bot, HOST, port):
        for _ in range(2):
            await bot.store.start(PIG, lambda c: begin(c, 12, "tea"), Origin(0, 11, Place(1, 2)))
        logging.getLogger("cogs").error("on purpose")
        found = await metrics(port)
    expected = {
        ("dreamtable_healthy",): 1,
        ("dreamtable_servers",): 1,
        ("dreamtable_gateway_latency_seconds", "3"): 0.25,
        ("dreamtable_moves_total", "pig"): 2,
        ("dreamtable_unfinished_games", "pig"): 2,
        ("dreamtable_unfinished_games", "chess"): 0,
        ("dreamtable_owed_messages",): 2,
        ("dreamtable_errors_total",): 1,
    }
    assert {name: found[name] for name in expected} == expected


def start(store):
    return store.start(PIG, lambda c: begin(c, 12, "tea"), Origin(0, 11, Place(1, 2)))


async def damage(store, table):
    """Overwrite the table's first page, as a failing disk might."""
    if not (file := store.database.file):
        pytest.skip("only SQLite is a file")
    await store.close()
    with closing(sqlite3.connect(file)) as db:
        (size,) = db.execute("PRAGMA page_size").fetchone()
        (page,) = db.execute("SELECT rootpage FROM sqlite_master WHERE name=?", [table]).fetchone()
    with file.open("r+b") as raw:
        raw.seek((page - 1) * size)
        raw.write(b"\xff" * size)


async def test_damage_is_explained_and_spares_those_who_need_other_pages(bot, port, caplog):
    store = bot.store
    game = (await start(store)).game
    await damage(store, "log")
    harmless = store.writer.run(lambda connection: connection.scalar(text("SELECT 7")), 0)
    moved, other = await asyncio.gather(start(store), harmless, return_exceptions=True)
    assert (type(moved), other) == (Damaged, 7)
    with pytest.raises(Damaged, match="whoever hosts"):
        await store.history(game, None)
    assert "malformed" in caplog.text and "dreamtable restore" in caplog.text
    async with health.serving(bot, HOST, port):
        status, said = await get(port, "/healthz")
    assert status == 503 and "damaged" in said and "dreamtable restore" in said


async def test_damage_that_no_game_has_met_is_found_after_a_start(bot, port):
    await damage(bot.store, "log")
    async with health.serving(bot, HOST, port):
        await until(lambda: bot.store.database.condition.damage, 5)
        assert (await get(port, "/healthz"))[0] == 503


async def test_a_database_that_takes_no_writes_is_unhealthy_until_it_does(bot, port, caplog):
    store = bot.store
    full, roomy, remedy = (
        ("PRAGMA max_page_count=1", "PRAGMA max_page_count=99999", "Free some space")
        if store.database.file
        else ("SET default_transaction_read_only=on", "RESET ALL", "when it is full")
    )
    await store.writer.run(lambda connection: connection.execute(text(full)), 0)
    async with health.serving(bot, HOST, port):
        with pytest.raises(Unsaved):
            await store.shelf.put(Kind("long", str), 11, "x" * 50_000)
        status, said = await get(port, "/healthz")
        assert status == 503 and remedy in said and remedy in caplog.text
        await store.writer.run(lambda connection: connection.execute(text(roomy)), 0)
        assert await get(port, "/healthz") == (200, "ok\n"), "with no move in between"
    assert await store.database.read(text("SELECT * FROM shelf")) == []


async def test_a_full_disk_is_unhealthy_before_any_move_fails(bot, port, monkeypatch):
    if not bot.store.database.file:
        pytest.skip("only SQLite is a file")
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=4096))
    async with health.serving(bot, HOST, port):
        status, said = await get(port, "/healthz")
    assert status == 503 and "disk is full" in said


async def test_a_port_in_use_is_explained(bot, port):
    async with health.serving(bot, HOST, port):
        with pytest.raises(Refusal, match="a port of its own"):
            async with health.serving(bot, HOST, port):
                pass
