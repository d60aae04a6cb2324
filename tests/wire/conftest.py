"""`discord` is the stand-in. `bot` runs in the test's own process, where its timing can be bent."""

import asyncio

import aiohttp
import pytest
from discord.gateway import DiscordWebSocket
from discord.http import Route

from benchmarks.wire import Discord, until
from benchmarks.wire.gateway import TOKEN
from ops import app, network
from ops.config import Config


@pytest.fixture
async def discord():
    async with Discord() as discord:
        yield discord


@pytest.fixture
def guild(discord):
    return discord.add_guild()


@pytest.fixture
async def start_bot(discord, guild, database_url, faults, monkeypatch):
    for owner, name in [
        (Route, "BASE"),
        (DiscordWebSocket, "DEFAULT_GATEWAY"),
        (aiohttp.client, "DEFAULT_TIMEOUT"),
    ]:
        monkeypatch.setattr(owner, name, getattr(owner, name))  # to have them put back
    running = []

    async def start(**settings):
        where = {"api_url": discord.api_url, "gateway_url": discord.gateway.url}
        usual = {"database_url": database_url, "extensions": ("tests.pig.cog",), "pictures": False}
        unlimited = {"command_limit": 1_000_000, "requests_per_second": 1_000_000}
        config = Config(**where | usual | unlimited | settings)
        bot = app.build(config)
        bot._connection.guild_ready_timeout = 0.05
        bot.before_identify_hook = lambda *_, **__: asyncio.sleep(0)  # in place of 5 seconds
        network.connect(bot, config)
        running.append((bot, asyncio.create_task(bot.start(TOKEN))))
        await until(lambda: bot.is_ready() or (running[-1][1].done() and running[-1][1].result()))
        return bot

    yield start
    for bot, serving in running:
        await bot.close()
        await serving
    assert not faults


@pytest.fixture
async def bot(start_bot):
    return await start_bot()
