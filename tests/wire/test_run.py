"""`dreamtable run` as a host meets it."""

import asyncio

import discord as discord_py
import pytest

from benchmarks.wire import BotProcess, Discord, Person, until
from benchmarks.wire.crowd import Crowd
from benchmarks.wire.gateway import TOKEN
from benchmarks.wire.world import ALL, BOT_ID

pytestmark = pytest.mark.wire


def syncs(discord):
    return sum(call.method == "PUT" and call.path.endswith("/commands") for call in discord.calls)


async def test_it_starts_asks_for_little_and_stops_cleanly_in_mid_play(discord, database_url):
    crowd = Crowd(discord, 4, think=0.02)
    async with BotProcess(discord, database_url, log_level="debug") as bot, crowd:
        invite = f"client_id={BOT_ID}&scope=bot+applications.commands&permissions={int(ALL)}\n"
        await until(lambda: invite in bot.output)
        (identify,) = discord.gateway.identifies
        wanted = discord_py.Intents(guilds=True, guild_reactions=True, dm_messages=True)
        assert identify["intents"] == wanted.value

        await until(lambda: crowd.acknowledged > 20)
        assert await bot.stop() == 0
        await bot.start()
        assert syncs(discord) == 1
        assert not (await crowd.go_home(database_url, 40)).faults
    assert not bot.errors
    secrets = [TOKEN, "Entry ", "Storm", *discord.interactions]
    assert not [secret for secret in secrets if secret in bot.output]


async def test_commands_are_synced_when_ours_or_discords_have_changed(discord, start_bot):
    counts, pig = [], ("tests.pig.cog",)
    for extensions, wiped in [((), False), ((), False), (pig, False), (pig, True)]:
        if wiped:
            discord.commands = []
        await (await start_bot(extensions=extensions)).close()
        counts.append(syncs(discord))
    assert counts == [1, 1, 2, 3]


async def test_commands_for_servers_are_not_offered_in_dms(discord, bot):
    contexts = {command["name"]: command["contexts"] for command in discord.commands}
    assert [contexts[name] for name in ("challenge", "check", "Tag Vote", "server")] == [[0]] * 4
    assert contexts["skate"] == contexts["chaser"] == [0, 1]


async def refusal(bot):
    await bot.launch()
    assert await bot.wait() == 1
    assert "Traceback" not in bot.output
    assert len(bot.output.splitlines()) < 8
    return bot.output


async def test_a_refused_token_gives_the_cause_and_the_remedy(discord, database_url):
    said = await refusal(BotProcess(discord, database_url, token="not.the.right.one"))
    assert "Discord refused the token" in said and "Reset Token" in said
    assert "not.the.right.one" not in said


async def test_no_network_gives_the_cause_and_the_remedy(database_url):
    async with Discord() as gone:
        bot = BotProcess(gone, database_url)
    said = await refusal(bot)
    assert "Can't reach Discord at 127.0.0.1" in said and "network" in said


async def test_a_crash_loop_is_held_back_before_discord_resets_the_token(discord, database_url):
    discord.gateway.identifies_allowed = 10
    bot = BotProcess(discord, database_url)
    await bot.launch()
    try:
        await until(lambda: "It waits 60 minutes" in bot.output, 60)
    finally:
        assert await bot.stop() == 0
    assert not discord.gateway.identifies


async def test_a_burst_of_posts_keeps_under_the_global_limit(discord, guild, start_bot):
    discord.rate_limits = True
    bot = await start_bot(requests_per_second=50)
    channel = bot.get_partial_messageable
    tables = [guild.add_channel() for _ in range(110)]
    sending = asyncio.gather(*(channel(table.id).send("A board") for table in tables))
    rolled = await Person(discord, "Ann").run(tables[0], "roll", dice="3d6")
    assert rolled.said and not sending.done(), "replies must not queue behind posts"
    await sending
    assert not [call for call in discord.calls if call.status == 429]


async def test_sigterm_stops_it_while_it_reconnects(discord, database_url):
    gateway = discord.gateway
    async with BotProcess(discord, database_url) as bot:
        gateway.says_hello = False
        gateway.drop()
        await until(lambda: gateway.connections == 2)
        assert await asyncio.wait_for(bot.stop(), 20) == 0
    assert "Stopping" in bot.output and not bot.errors
