import discord
import pytest

from ops.playground.chaser import seat_table
from ops.playground.skate import draw, start_duel, write


async def test_games_that_wait_for_you_come_first_and_can_be_opened_from_a_dm(stage):
    ann, bo, cy = (stage.person(name) for name in ("Ann", "Bo", "Cy"))
    await start_duel(ann, bo, ("Ash", "Wren"))
    await stage.wait(60)
    await start_duel(ann, cy, ("Ash", "||Fox||"))
    await draw(ann)
    await write(ann, None)

    listing = (await ann.run("games", ann.dm)).response
    heading, first, second = listing.content.split("**Dream Skate** with ")
    assert "1 game is waiting for you" in heading
    assert first.startswith("Bo") and "Ash and Wren" in first and "▶" in first
    assert "Waiting for Cy" in second and "▶" not in second
    assert r"\|\|Fox\|\|" in second
    assert "Turn 1" in (await ann.press("Open", listing)).response.content


async def test_a_long_list_is_paged(stage):
    ann = stage.person("Ann")
    for _ in range(4):
        await ann.run("skate practice")
    listing = (await ann.run("games")).response
    assert listing.content.count("**Dream Skate**") == 3
    await ann.press("Next", listing)
    assert listing.content.count("**Dream Skate**") == 1


async def test_a_pause_is_unsigned_and_open_to_a_listener(stage):
    gm, ann, bo, listener = (stage.person(name) for name in ("Gil", "Ann", "Bo", "Lee"))
    assert "no game in this channel" in (await listener.run("pause")).response.content
    await seat_table(gm, ann, bo)
    before = len(stage.messages())
    assert (await listener.run("pause")).response.ephemeral
    (notice,) = stage.messages()[before:]
    assert "pause" in notice.content.lower()
    assert str(listener.id) not in notice.content
    assert notice.message.interaction_metadata is None


async def test_the_list_does_not_tell_when_the_other_alter_acts_in_secret(stage):
    ann, bo = stage.person("Ann"), stage.person("Bo")
    await start_duel(ann, bo)
    await stage.wait(60)
    await ann.run("skate practice")
    before = (await ann.run("games")).response.content
    await stage.wait(60)
    await draw(bo)
    await bo.press("Swap")
    assert (await ann.run("games")).response.content == before
    await write(bo, None)
    assert (await ann.run("games")).response.content != before


async def test_a_pause_from_a_dm_never_guesses_the_game(stage):
    ann, bo = stage.person("Ann"), stage.person("Bo")
    board = await start_duel(ann, bo)
    await stage.wait(60)
    practice = (await ann.run("skate practice", ann.dm)).response
    assert "Nothing is paused yet" in (await ann.run("pause", ann.dm)).response.content
    await ann.choose("Pause a game", "2.")
    assert "Paused" in board.content and "Paused" not in practice.content
    assert "Paused." in (await bo.run("pause", bo.dm)).response.content


@pytest.mark.parametrize("is_seated", [True, False])
async def test_a_pause_stops_one_game_so_that_a_duel_gives_nobody_away(stage, is_seated):
    gm, ann, bo, cy = (stage.person(name) for name in ("Gil", "Ann", "Bo", "Cy"))
    await seat_table(gm, ann, bo)
    duellist = ann if is_seated else stage.person("Lee")
    board = await start_duel(duellist, cy)
    before = len(stage.messages())
    assert "Nothing is paused yet" in (await duellist.run("pause")).response.content
    assert len(stage.messages()) == before
    assert "Paused." in (await duellist.choose("Pause a game", "1. Dreamchaser")).response.content
    (notice,) = stage.messages()[before:]
    assert f"<@{bo.id}>" in notice.content and "Paused" not in board.content
    await duellist.run("pause")
    await duellist.choose("Pause a game", "2. Dream Skate")
    assert "Paused" in board.content


async def test_a_pause_in_a_thread_with_a_game_leaves_the_channels_alone(stage):
    ann, bo = stage.person("Ann"), stage.person("Bo")
    board = await start_duel(ann, bo)
    channel = stage.bot.get_channel(stage.channel.id)
    await channel.create_thread(name="aside", type=discord.ChannelType.public_thread)
    (thread,) = stage.channel.threads
    practice = (await ann.run("skate practice", thread)).response
    answer = (await ann.run("pause", thread)).response.content
    assert "Paused" in practice.content and "Paused" not in board.content
    assert "two of you" not in answer
