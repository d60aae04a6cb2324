import logging
import socket
from types import SimpleNamespace

import aiohttp
import pytest
from prometheus_client.parser import text_string_to_metric_families

from engine.refusal import Refusal
from engine.store import Origin, Place, Unsaved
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


async def test_a_port_in_use_is_explained(bot, port):
    async with health.serving(bot, HOST, port):
        with pytest.raises(Refusal, match="a port of its own"):
            async with health.serving(bot, HOST, port):
                pass
