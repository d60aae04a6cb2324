"""Real processes that are killed, run side by side, or lose their database."""

import asyncio
import resource
import sqlite3
from contextlib import AsyncExitStack, closing, contextmanager

import pytest
from sqlalchemy import select

from benchmarks.wire import Person, Trouble, until
from benchmarks.wire.audit import audit
from benchmarks.wire.cable import Cable
from benchmarks.wire.crowd import Crowd
from benchmarks.wire.players import UNSAVED, Campaign, Duel
from benchmarks.wire.warm import WarmBot
from engine.store.database.connections import Database
from engine.store.database.tables import posts
from engine.store.database.urls import parse_url

pytestmark = pytest.mark.wire


@pytest.fixture(autouse=True)
def short_games(monkeypatch):
    monkeypatch.setattr(Duel, "LONGEST", 4)
    monkeypatch.setattr(Campaign, "ROUNDS", 1)


@pytest.fixture
def postgres_url(database_url):
    if database_url.startswith("sqlite"):
        pytest.skip("it needs --postgres")
    return database_url


async def more_moves(crowd, count):
    goal = crowd.acknowledged + count
    await until(lambda: crowd.acknowledged >= goal, 60)


async def test_kills_lose_nothing(discord, database_url):
    discord.lag = 0.04
    crowd = Crowd(discord, 6, think=0.02)
    async with WarmBot(discord, database_url) as bot, crowd:
        for _ in range(3):
            await more_moves(crowd, 12)
            await bot.kill()
            await bot.start()
        assert not (await crowd.go_home(database_url)).faults
    assert not bot.errors


@pytest.mark.parametrize("hasty", [False, True])
async def test_a_kill_just_before_a_commit_loses_a_move_only_if_it_was_told_first(
    discord, guild, database_url, hasty
):
    duel = Duel(guild)
    ann, bo = duel.people
    extensions = "benchmarks.wire.held_commit" + ",benchmarks.wire.hasty" * hasty
    async with WarmBot(discord, database_url, extensions=extensions) as bot:
        holding = asyncio.create_task(bot.hold_a_commit())
        await ann.run(duel.channel, "help")  # by its answer, the signal has arrived
        move = asyncio.create_task(
            duel.insist(lambda: ann.run(duel.channel, "skate start", opponent=bo))
        )
        assert await holding
        await asyncio.wait([move], timeout=10 if hasty else 1)
        move.cancel()
        await bot.kill()
        found = await audit(discord, [duel], database_url)
    assert found.acknowledged == len(found.lost) == len(found.doubled) == hasty


@pytest.mark.parametrize(("remembered", "copies"), [(120, 1), (0, 2)])
async def test_a_dm_sent_just_before_a_kill_comes_twice_only_if_its_nonce_is_forgotten(
    discord, guild, database_url, remembered, copies
):
    discord.nonce_memory = remembered
    duel = Duel(guild)
    ann, bo = duel.people
    discord.troubles.append(Trouble(calls=f"/{ann.dm.id}/", stall=60, after_acting=True, times=1))
    async with WarmBot(discord, database_url) as bot:
        board = (await ann.run(duel.channel, "skate start", opponent=bo)).original
        for who in duel.people:
            await who.fill(await who.press(board, "Accept"))
        await until(lambda: ann.dm.public)
        await bot.kill()
        await bot.start()
        await until(lambda: sum(f"/{ann.dm.id}/" in call.path for call in discord.calls) > 1)
        assert len(ann.dm.public) == copies
        for label in ("Take my turn", "Wake Up"):
            await ann.press(ann.dm.public[-1], label)
        await until(lambda: ann.dm.public[-1].control("Write"))


async def test_a_reply_is_found_after_a_kill_though_its_token_is_not_in_the_database(
    discord, guild, database_url
):
    duel = Duel(guild)
    ann, bo = duel.people
    discord.troubles.append(Trouble(calls="/callback", stall=60, after_acting=True, times=1))
    database = Database(database_url)
    async with WarmBot(discord, database_url) as bot:
        started = await ann.run(duel.channel, "skate start", opponent=bo)
        await bot.kill()
        ((reply,),) = await database.read(select(posts.c.reply))
        await database.close()
        assert started.token not in reply and started.token.encode().hex() not in reply
        await bot.start()
        await until(lambda: any("@original" in c.path and c.status == 200 for c in discord.calls))
    assert duel.channel.public == [started.original]


async def test_two_processes_share_duels_and_each_deadline_fires_once(discord, postgres_url):
    discord.lag = 0.04
    crowd = Crowd(discord, 8, think=0.02, slow=0.6)
    async with AsyncExitStack() as held:
        bots = [
            await held.enter_async_context(
                WarmBot(discord, postgres_url, shard_count=2, shard_ids=shard)
            )
            for shard in (0, 1)
        ]
        await held.enter_async_context(crowd)
        for bot in (*bots, bots[1]):
            await more_moves(crowd, 25)
            await bot.kill()
            await asyncio.sleep(0.3)
            await bot.start()
        found = await crowd.go_home(postgres_url)
    assert not found.faults and found.deadlines
    shard_one = discord.gateway.sessions[1]
    assert any(isinstance(t, Duel) and shard_one.serves(t.channel.guild_id) for t in crowd.tables)
    assert not [error for bot in bots for error in bot.errors]


@contextmanager
def full_disk(bot, file):
    """A limit on our own child's files, which leaves the real disk alone."""
    usual = resource.prlimit(bot.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(bot.pid, resource.RLIMIT_FSIZE, (1, usual[1]))
    yield
    resource.prlimit(bot.pid, resource.RLIMIT_FSIZE, usual)


@contextmanager
def locked_file(bot, file):
    with closing(sqlite3.connect(file, isolation_level=None, timeout=30)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def server_away(cable):
    cable.unplug()
    yield
    cable.plugged_in = True


async def test_players_are_told_of_an_outage_and_play_resumes_by_itself(discord, database_url):
    crowd, di = Crowd(discord, 6, think=0.02), Person(discord, "Di")

    async with AsyncExitStack() as held:
        if database_url.startswith("sqlite"):
            bot = await held.enter_async_context(WarmBot(discord, database_url))
            file = parse_url(database_url).database
            outages = [locked_file(bot, file)] + [full_disk(bot, file)] * hasattr(
                resource, "prlimit"
            )
        else:
            cable = await held.enter_async_context(Cable(database_url))
            bot = await held.enter_async_context(WarmBot(discord, cable.url))
            outages = [server_away(cable), server_away(cable)]
        await held.enter_async_context(crowd)
        for outage in outages:
            await more_moves(crowd, 15)
            with outage:
                rolled = await di.run(di.dm, "roll", dice="d6", private=True)
                # Not one of the crowd, who may all be waiting for a post or a cut commit.
                drawn = await di.run(di.dm, "draw")
                await until(lambda: UNSAVED in drawn.text)  # noqa: B023
            assert "**" in rolled.text, "dice need no database"
        assert not (await crowd.go_home(database_url)).faults
    assert all("out of reach" in error for error in bot.errors)
