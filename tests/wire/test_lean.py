import asyncio

import pytest
from discord import Message

from benchmarks.wire import Person
from ops.lean import SWEEP_EVERY


@pytest.fixture
async def heard(bot):
    """The interactions that came with a message."""
    heard = []

    @bot.listen()
    async def on_interaction(interaction):
        if interaction.message:
            heard.append(interaction)

    return heard


def parts(message):
    named = [name for name in Message.__slots__ if hasattr(message, name)]
    return {name: repr(getattr(message, name)) for name in named}


@pytest.mark.parametrize("where", ["channel", "DM"])
async def test_a_pressed_message_reads_as_discord_py_would_have_it(
    discord, guild, bot, heard, where
):
    ann = Person(discord, "Ann")
    channel = guild.add_channel() if where == "channel" else ann.dm
    shown = (await ann.run(channel, "roll", dice="3d6")).original
    sent = shown.json()
    await ann.press(shown, "Roll again")
    whole = Message(state=bot._connection, channel=heard[0].channel, data=sent)
    assert parts(heard[0].message) == parts(whole)
    assert heard[0].message.components
    assert not hasattr(heard[0].message, "no_such_part")


async def test_a_message_in_an_unknown_kind_of_channel_keeps_its_server(discord, guild, bot, heard):
    ann, channel = Person(discord, "Ann"), guild.add_channel()
    shown = (await ann.run(channel, "roll", dice="3d6")).original
    channel.json = lambda: {}
    await ann.press(shown, "Roll again")
    assert heard[0].message.components
    assert heard[0].message.guild.id == guild.id


async def test_a_move_does_not_read_the_rest_of_its_message(discord, guild, heard):
    gm, ann = Person(discord, "Gm"), Person(discord, "Ann")
    board = (await gm.run(guild.add_channel(), "chaser start")).original
    await ann.press(board, "Quick start")
    assert "_unread" in vars(heard[0].message)


async def test_idle_rate_limits_are_still_forgotten(bot):
    def left_after(count):
        for _ in range(count):
            bot.http.get_ratelimit(object())._last_request = asyncio.get_running_loop().time() - 600
        return len(bot.http._buckets)

    assert max(left_after(1) for _ in range(5 * SWEEP_EVERY)) <= 2 * SWEEP_EVERY
