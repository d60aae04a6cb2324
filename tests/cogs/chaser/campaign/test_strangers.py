"""A table among strangers: asking for a seat, striking, links, and people who were only named."""

import discord
import pytest

from cogs.chaser.characters.keeping import CHARACTERS
from engine.chaser.rules import RULES
from ops.playground.chaser import seat_table
from ops.playground.stage import labels
from tests.support.chaser_play import climb, private, storm
from tests.support.leaks import text_of
from tests.support.places import files_of, hidden_channel, said_in


async def exported(gm):
    files = await files_of(await gm.run("chaser export"))
    return "".join(text_of(f"file.{kind}", data) for kind, data in files.items())


async def game_of(stage, person):
    (listing,) = await stage.bot.store.games_of(person.id)
    return await stage.bot.store.load(RULES, listing.id)


def pings_of(stage, person):
    sent = [call.json or {} for call in stage.env.http_requests if call.method == "POST"]
    allowed = [one.get("data", one).get("allowed_mentions") or {} for one in sent]
    return sum(str(person.id) in map(str, one.get("users", ())) for one in allowed)


async def test_a_newcomer_asks_is_declined_and_is_let_in_later(stage, party):
    gm, dee = party.gm, stage.person("dee")
    request = (await dee.press("Join")).response
    assert "asks for a seat" in request.content
    assert "Only the GM" in private(await dee.press("Let them in"))
    await gm.press("Decline")
    assert not labels(request) and "no seat for you" in next(dee.sees(dee.dm)).content
    assert "unless its GM" in private(await dee.press("Join"))
    await gm.run("chaser table")
    await gm.press("Let someone in…")
    await gm.fill(who=dee)
    assert "joins the campaign" in (await dee.press("Join")).response.content


async def test_a_struck_pitch_stays_gone_when_the_board_comes_back(stage):
    gm, eve = stage.person("gm"), stage.person("eve")
    await gm.run("chaser start")
    await eve.press("Pitch a Dream")
    await eve.fill(dream="Something vile")
    await gm.run("chaser table")
    await gm.press("Strike a text…")
    await gm.choose("Which text?", "Something vile")
    await gm.press("Yes, strike it")
    await gm.run("undo")
    await gm.press("Take it back")
    await eve.run("chaser map")
    assert "vile" not in said_in(stage, stage.channel) + await exported(gm)


async def test_the_gm_finds_and_strikes_a_text_that_is_only_in_the_past(stage, party, dice):
    dice.load(3, 3)
    await climb(party.ann, action="Something vile")
    await party.gm.run("chaser scene")
    assert "vile" in said_in(stage, stage.channel) and "vile" in await exported(party.gm)
    await party.gm.run("chaser table")
    await party.gm.press("Strike a text…")
    await party.gm.press("Find by its words…")
    await party.gm.fill(words="VILE")
    await party.gm.choose("Which text?", "Something vile")
    await party.gm.press("Yes, strike it")
    await stage.wait(5)
    assert "vile" not in said_in(stage, stage.channel) + await exported(party.gm)


@pytest.mark.parametrize("who", ["The GM", "A moderator"])
async def test_a_limit_can_be_struck(stage, party, who):
    await party.bo.press("Lines and veils")
    await party.bo.press("Add a line or veil")
    await party.bo.fill(lines="Ann is vile\nSpiders")
    assert "Strike" not in str((await party.ann.run("chaser limits")).response.components)
    striker = party.gm if who == "The GM" else stage.person("mod", admin=True)
    await striker.run("chaser limits")
    await striker.choose("Strike an abusive one", "Ann is vile")
    await stage.wait(5)
    said = said_in(stage, stage.channel)
    assert f"{who} struck" in said and "Spiders" in said
    assert "vile" not in said + await exported(party.gm)


async def test_another_channels_moderator_cannot_strike_a_limit(stage, party):
    await party.bo.press("Lines and veils")
    await party.bo.press("Add a line or veil")
    await party.bo.fill(lines="Spiders")
    manages = discord.PermissionOverwrite(manage_messages=True)
    own = stage.guild.create_text_channel("own", overwrites={party.ann.member: manages})
    stage.channels.append(own)
    await party.ann.run("games", own)
    await party.ann.press("Open")
    limits = (await party.ann.press("Lines and veils")).response
    assert "Spiders" in limits.content
    assert "Strike" not in str(limits.components)


async def test_a_link_is_announced_and_a_manager_there_can_remove_it_for_good(stage, party):
    manager = stage.person("manager", admin=True)
    stage.channels.append(side := stage.guild.create_text_channel("side"))
    await party.gm.run("chaser link", channel=side)
    (notice,) = stage.messages(side)
    assert "campaign here too" in notice.content and str(stage.channel.id) not in notice.content
    assert "manages this channel" in private(await party.ann.press("Unlink this channel", notice))
    offer = (await manager.run("chaser link", side)).response
    assert "Unlinked" in private(await manager.press("Unlink this channel", offer))
    assert "no campaign" in private(await party.ann.run("sheet", side))
    assert "only a manager" in private(await party.gm.run("chaser link", channel=side))


async def test_a_hidden_campaign_is_not_read_or_joined_from_an_open_linked_channel(stage):
    gm, ann, eve = map(stage.person, ("gm", "ann", "eve"))
    home, square = hidden_channel(stage, "home", gm, ann), stage.channel
    await gm.run("chaser start", home)
    await ann.press("Quick start", next(ann.sees(home)))
    await gm.run("challenge add", home, name="Storm", body=3)
    await gm.run("chaser link", home, channel=square)
    for command in ("chaser chronicle", "chaser table", "chaser export", "challenge show"):
        reply = (await eve.run(command)).response
        assert reply.ephemeral and not reply.attachments and "Join" not in labels(reply)
        assert "Juniper" not in reply.content and "Storm" not in reply.content
    assert not await eve.member.autocomplete(square, "challenge show", "name", "")
    for command in ("challenge show", "chaser map"):
        assert f"<#{home.id}>" in private(await ann.run(command))
    assert "Storm" not in said_in(stage, square) and "Juniper" not in said_in(stage, square)


async def test_a_hidden_channel_reaches_nobody_through_a_call_or_an_old_notice(stage, party):
    gm, ann, bo, _ = party
    cellar = hidden_channel(stage, "cellar", gm, ann)
    await gm.run("chaser link", channel=cellar)
    await gm.run("challenge add", cellar, name="Ghost", body=3)
    theirs = next(one for one in (await game_of(stage, bo)).state.seats if one.player == bo.id)
    refused = await gm.run("check", cellar, character=theirs.name, action="Listen")
    assert "can't see that channel" in private(refused)
    await ann.run("check", cellar, strategy="Climbing", soul="reason", track="body")
    for can_see in (True, False):
        await ann.run("games", ann.dm)
        shown = (await ann.press("Open")).response
        assert ("Ghost" in shown.content + str(shown.components)) == can_see
        stage.env.shut_out(ann.id, cellar)
        await stage.wait(1)


async def test_a_player_whom_the_gm_removes_keeps_their_character(stage, party):
    await party.gm.run("chaser table")
    await party.gm.choose("Mark away", "Juniper")
    await party.gm.press("Remove")
    await party.gm.press("Yes, for good")
    (kept,) = await stage.bot.store.shelf.get(CHARACTERS, party.ann.id)
    assert kept.sheet.name == "Juniper"


async def test_a_removal_outlasts_erasing_ones_data(stage, party):
    gm, ann, *_ = party
    await gm.run("chaser table")
    await gm.choose("Mark away", "Juniper")
    await gm.press("Remove")
    await gm.press("Yes, for good")
    await ann.run("mydata")
    await ann.press("Delete")
    await ann.press("Delete everything")
    await ann.run("chaser table")
    assert "unless its GM lets you in" in private(await ann.press("Join"))
    await gm.run("chaser table")
    await gm.press("Let someone in…")
    await gm.fill(who=ann)
    await ann.run("chaser table")
    await ann.press("Join")
    assert "joins the campaign" in stage.messages()[-1].content


async def test_someone_named_co_gm_gets_one_mention_and_no_dm_until_they_move(stage):
    gm, ann, dee = map(stage.person, ("gm", "ann", "dee"))
    await seat_table(gm, ann)
    await gm.press("By post")
    await gm.run("chaser table")
    await gm.press("Choose a co-GM…")
    await gm.fill(who=dee)
    await gm.press("Yes, share the desk")
    await storm(gm)
    for _ in range(2):
        await climb(ann, track="body")
        await ann.run("pause")
        await stage.wait(3 * 86_400)
        await gm.press("Resume")
    assert pings_of(stage, dee) == 1 and not stage.messages(dee.dm)
    await storm(dee, name="Flood")
    await ann.run("pause")
    assert pings_of(stage, dee) == 2
