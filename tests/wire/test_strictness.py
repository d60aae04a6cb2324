"""What Discord's docs and tracker describe, and a simulator doesn't show."""

import asyncio

import aiohttp
import pytest

from benchmarks.wire import Person, Trouble, until
from benchmarks.wire.players import Duel
from benchmarks.wire.rest import Refused, edit, edit_original, follow_up, respond, send


@pytest.fixture
def ann(discord):
    return Person(discord, "Ann")


async def accepted_duel(guild):
    duel = Duel(guild)
    ann, bo = duel.people
    board = (await ann.run(duel.channel, "skate start", opponent=bo)).original
    for who in duel.people:
        await who.fill(await who.press(board, "Accept"))
    return duel


def refused(discord):
    return [call.code for call in discord.calls if call.status >= 400]


async def test_after_40003_the_whole_bot_stops_opening_dms(discord, guild, bot):
    discord.too_many_dms = True
    await accepted_duel(guild)
    await until(lambda: refused(discord) and not bot._work)
    before = refused(discord)
    await accepted_duel(guild)
    await until(lambda: not bot._work)
    assert refused(discord) == before and set(before) == {40003}


async def test_the_dms_that_40003_held_back_arrive_after_the_pause(
    discord, guild, bot, monkeypatch
):
    monkeypatch.setattr("cogs.kit.delivery.dms.FIRST_PAUSE", 0.2)
    monkeypatch.setattr("engine.store.play.outbox.PASSING_WAIT", 0.3)
    discord.too_many_dms = True
    duel = await accepted_duel(guild)
    await until(lambda: refused(discord))
    discord.too_many_dms = False
    await until(lambda: all(who.dm.public for who in duel.people) and not bot._work)
    assert [sum(bool(m.control("Take my turn")) for m in who.dm.public) for who in duel.people] == [
        1,
        1,
    ]


async def test_a_token_that_opened_a_form_edits_nothing(discord, guild, bot):
    duel = Duel(guild)
    ann, bo = duel.people
    board = (await ann.run(duel.channel, "skate start", opponent=bo)).original
    opened = await ann.press(board, "Accept")
    with pytest.raises(Refused):
        edit_original(discord, {"content": "Edited"}, "", opened.token)


async def test_a_refused_first_reply_leaves_its_token_unacknowledged(discord, guild, ann):
    discord.commands = [{"id": "1", "name": "ping"}]
    token = ann.run(guild.add_channel(), "ping").token
    with pytest.raises(Refused):
        respond(discord, {"type": 4, "data": {"content": "a" * 2001}}, "", token)
    with pytest.raises(Refused) as refusal:
        follow_up(discord, {"content": "Pong"}, "", token)
    assert refusal.value.code == 10015
    assert respond(discord, {"type": 4, "data": {"content": "Pong"}}, "", token)


@pytest.mark.parametrize(("command", "options"), [("roll", {"dice": "3d6"}), ("chaser start", {})])
async def test_a_400_to_a_first_reply_is_followed_by_another_first_reply(
    discord, guild, bot, ann, command, options
):
    discord.troubles.append(Trouble(calls="/callback", status=400, code=20009, times=1))
    asked = await ann.run(guild.add_channel(), command, **options)
    await until(lambda: not bot._work)
    assert asked.said and len(asked.channel.public) == 1
    assert not [c for c in discord.calls if c.method != "GET" and c.code == 10015]


async def test_a_refused_picture_takes_no_roll_or_turn_with_it(discord, guild, start_bot, ann):
    await start_bot(pictures=True)
    discord.refuses_pictures = True
    rolled = await ann.run(guild.add_channel(), "roll", dice="3d6")
    assert "3d6" in rolled.text and not rolled.original.viewer

    duel = Duel(guild)
    duel.LONGEST = 2
    await asyncio.wait_for(duel.play(), 30)
    assert refused(discord).count(20009) > 1


async def test_in_the_stand_in_an_edit_does_not_reset_a_people_menu(discord, guild, ann):
    channel, menu = guild.add_channel(), {"type": 5, "custom_id": "who"}
    send(discord, {"components": [{"type": 1, "components": [menu]}]}, channel.id)
    (message,) = channel.public
    ann.choose(message, "who", ann)
    edit(discord, {"content": "Edited"}, channel.id, message.id)
    with pytest.raises(LookupError, match="stuck"):
        ann.choose(message, "who", ann)


async def test_the_same_person_can_be_picked_twice_running(discord, guild, bot, ann):
    bo, channel = Person(discord, "Bo"), guild.add_channel()
    ann.admin = True
    settings = (await ann.run(channel, "dice")).original
    for _ in range(2):
        named = await ann.fill(await ann.press(settings, "Name the GM"), who=bo)
        assert "Bo is the GM" in named.text
        await until(lambda: not bot._work)


async def test_a_reply_needs_the_user_agent_and_the_bots_have_it(discord, guild, bot, ann):
    channel = guild.add_channel()
    rolled = await ann.run(channel, "roll", dice="d6")
    assert rolled.said and (await ann.type(channel, "roll", dice="d")).response
    assert not refused(discord)
    url = f"{discord.api_url}/webhooks/1/{rolled.token}"
    async with aiohttp.request("POST", url, json={"content": "With no agent"}):
        assert refused(discord) == [40333]


async def test_a_game_starts_in_its_channel_when_only_the_id_of_that_is_sent(
    discord, guild, bot, ann
):
    discord.sends_channels = False
    channel = guild.add_channel()
    await ann.run(channel, "chaser start")
    discord.sends_channels = True
    added = await ann.run(channel, "challenge add", name="Storm", mind=3)
    assert added.original in channel.public and "Storm" in added.text
