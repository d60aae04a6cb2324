import discord
import pytest

from cogs.kit.consent import set_blocked
from cogs.kit.delivery.members import TRUSTED_FOR
from engine.chaser.campaign.settings import Configure
from engine.chaser.rules import RULES as CHASER
from ops.playground.chaser import seat_table
from ops.playground.skate import draw, start_duel, write
from ops.playground.stage import controls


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


async def test_open_games_are_listed_only_for_those_who_can_see_them(stage):
    ann, gil, cy, lee = (stage.person(name) for name in ("Ann", "Gil", "Cy", "Lee"))
    den = stage.guild.create_text_channel("den")
    stage.env.shut_out(lee.id, den)
    invitation = (await ann.run("skate start")).response
    await ann.run("skate start", opponent=gil)
    await gil.run("chaser start", den)
    table = stage.messages(den)[0]

    listing = (await cy.run("games")).response
    assert "2 games on this server" in listing.content
    assert "invitation from Ann" in listing.content and "table, with Gil" in listing.content
    seen = (await lee.run("games")).response
    assert "1 game on this server" in seen.content and str(den.id) not in seen.content
    links = {button["url"].split("/", 5)[5] for button in controls(listing) if "url" in button}
    assert links == {f"{board.channel_id}/{board.id}" for board in (invitation, table)}
    assert "newcomers" not in (await cy.run("games", cy.dm)).response.content
    await set_blocked(stage.bot.store, ann.id, lee.id, True)
    assert "newcomers" not in (await lee.run("games")).response.content


async def test_someone_who_lost_the_channel_neither_reads_of_its_game_nor_pauses_it(stage):
    ann, bo = stage.person("Ann"), stage.person("Bo")
    await start_duel(ann, bo)
    stage.env.shut_out(bo.id, stage.channel)
    await stage.wait(1)
    listing = (await bo.run("games", bo.dm)).response.content
    assert "can't see" in listing and "Ash" not in listing
    assert "Paused." not in (await bo.run("pause", bo.dm)).response.content


async def test_ended_games_get_a_heading_of_their_own(stage):
    ann, ada = stage.person("Ann"), stage.person("Ada", admin=True)
    await start_duel(ann, stage.person("Bo"))
    await ada.run("server")
    for label in ("Games and people", "Open", "End it", "Yes"):
        await ada.press(label)
    listing = (await ann.run("games")).response.content
    assert listing.startswith("**All your games have ended.**") and "Ended" in listing


async def test_a_bystander_cannot_ping_a_table_again_and_again(stage):
    gm, ann, bo, lee = (stage.person(name) for name in ("Gil", "Ann", "Bo", "Lee"))
    await seat_table(gm, ann, bo)
    before = len(stage.messages())
    for _ in range(3):
        assert "Paused." in (await lee.run("pause")).response.content
        await gm.press("Resume")
    pings = [m for m in stage.messages()[before:] if f"<@{ann.id}>" in m.content]
    assert 1 <= len(pings) <= 2  # One pause calls them, and so may its resuming.


async def test_someone_who_is_timed_out_cannot_pause_from_a_dm(stage):
    gm, ann, bo = (stage.person(name) for name in ("Gil", "Ann", "Bo"))
    await seat_table(gm, ann, bo)
    stage.env.time_out(bo.member, 86400)
    await stage.wait(TRUSTED_FOR + 1)
    assert "can't send messages" in (await bo.run("pause", bo.dm)).response.content
    assert not any("pause" in m.content.lower() for m in stage.messages())


async def test_a_gm_can_keep_pausing_to_the_table(stage):
    gm, ann, bo, lee = (stage.person(name) for name in ("Gil", "Ann", "Bo", "Lee"))
    await seat_table(gm, ann, bo)
    (game,) = await stage.bot.store.games_of(gm.id)
    await stage.bot.play(CHASER, game.id, Configure("players_pause", "true"), actor=gm.id)
    assert "You have no game" in (await lee.run("pause")).response.content
    assert "Paused." in (await ann.run("pause")).response.content


async def test_an_onlooker_who_pauses_a_table_of_two_is_not_told_that_it_shows(stage):
    gm, player, onlooker = map(stage.person, ("Gus", "Pia", "Ona"))
    await seat_table(gm, player)
    told = (await onlooker.run("pause")).response.content
    assert told.startswith("Paused") and "only two" not in told
