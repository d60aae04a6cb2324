"""The machine's clock is set back an hour while the bot runs."""

import datetime
import time
from types import SimpleNamespace

import pytest

from benchmarks.wire import Person, until
from cogs.kit.delivery.clock import now
from cogs.kit.discord_api import Repeating
from engine.store import Origin
from tests.pig.rules import PIG, Roll
from tests.wire.test_bad_days import pig, settled

pytestmark = pytest.mark.wire
HOUR = 3600


@pytest.fixture
def step_back(monkeypatch):
    class Earlier(datetime.datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.datetime.now(tz) - datetime.timedelta(seconds=HOUR)

    def step_back():
        module = SimpleNamespace(**vars(datetime) | {"datetime": Earlier})
        monkeypatch.setattr("discord.utils.datetime", module)
        monkeypatch.setattr("discord.ext.tasks.datetime", module)
        earlier = SimpleNamespace(time=lambda: time.time() - HOUR)
        monkeypatch.setattr("engine.store.play.outbox.time", earlier)

    return step_back


async def test_a_new_deadline_rings_and_its_post_is_edited(
    discord, guild, bot, dice, step_back, monkeypatch
):
    dice.load(*[2] * 9)
    ann = Person(discord, "Ann")
    board = await pig(bot, guild.add_channel(), ann)
    await ann.press(board, "Roll")
    await settled(bot)
    step_back()
    monkeypatch.setattr("tests.pig.rules.TURN_SECONDS", 0.5)
    await ann.press(board, "Hold")
    edits = board.edits
    await until(lambda: board.edits > edits + 1, 10)


async def test_a_post_does_not_wait_for_a_reply_from_before_the_step(
    discord, guild, bot, step_back
):
    ann, store = Person(discord, "Ann"), bot.store
    board = await pig(bot, guild.add_channel(), ann)
    (game,) = await store.games_of(ann.id)
    await store.play(PIG, game.id, Roll(0), Origin(now(), ann.id, pressed=board.id))
    assert not await store.outbox.collect(game.id)
    step_back()
    assert await store.outbox.collect(game.id)


async def test_a_new_vote_counts_as_heard(guild, bot, step_back):
    step_back()
    assert bot.store.listening_since(guild.id) < now()


async def test_earlier_commands_do_not_count_against_the_limit(discord, start_bot, step_back):
    await start_bot(command_limit=1)
    ann = Person(discord, "Ann")
    await ann.run(ann.dm, "roll", dice="d6")
    step_back()
    assert "Wait a moment" not in (await ann.run(ann.dm, "roll", dice="d6")).text


async def test_polling_goes_on(step_back):
    runs = []

    async def poll():
        runs.append(step_back() if len(runs) == 1 else None)

    loop = Repeating(poll, 0.01)
    loop.start()
    try:
        await until(lambda: len(runs) > 4, 10)
    finally:
        loop.cancel()
