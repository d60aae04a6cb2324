"""The campaign's screens off the happy path."""

import pytest

from engine.chaser.campaign.dream_map import WriteMilestones
from engine.chaser.campaign.settings import Configure
from engine.chaser.characters.quick_start import QuickStart
from engine.chaser.rules import RULES
from engine.store import Origin
from ops.playground.stage import labels
from tests.support.chaser_play import count_taps, private


@pytest.fixture
async def ann(stage):
    """She has joined a new campaign, and opened her character."""
    gm, ann = stage.person("gm"), stage.person("ann")
    await gm.run("chaser start")
    await ann.press("Join")
    await ann.run("sheet")
    await ann.press("Step by step")
    return ann


def last(person):
    return next(person.sees()).content


async def test_the_board_follows_the_table_and_pings_whoever_it_waits_for(stage, ann):
    gm = stage.people[0]
    await gm.press("GM…")
    await gm.press("Write the Dream")
    await gm.fill(dream="@everyone ||wins||")
    dream, board = stage.messages()
    assert r"\@everyone \|\|wins\|\|" in dream.content
    assert "Name your Roles" in board.content
    sent = [call.json for call in stage.env.http_requests if call.path.endswith("/messages")]
    assert sent[-1]["allowed_mentions"]["users"] == [ann.id]
    await ann.press("Quick start", board)
    assert "Juniper" in stage.messages()[1].content, "edits reach the new message"


async def test_a_player_who_leaves_keeps_the_character_and_nobody_else_does(stage, party):
    gm, ann, bo, _ = party
    await ann.run("chaser table")
    await ann.press("Leave")
    await ann.press("Yes, for good")
    assert "leaves the story" in stage.messages()[-1].content
    other = stage.guild.create_text_channel("other")
    await gm.run("chaser start", other)
    for person, offered in ((ann, True), (bo, False)):
        await person.press("Join", stage.messages(other)[0])
        await person.run("sheet", other)
        await person.press("Step by step")
        assert ("Juniper" in str(next(person.sees()).components)) is offered


async def test_a_guest_is_seated_with_one_form_and_can_roll(stage, party, dice):
    guest = stage.person("guest")
    await party.gm.run("chaser table")
    await party.gm.press("Seat a guest…")
    await party.gm.fill(who=guest, name="Bertram", tags="Gruff, Strong, Loyal", health="2 7 3")
    dice.load(6, 2)  # under Body alone
    await guest.run("check", track="body")
    assert "Double Success" in stage.messages()[-1].content


async def test_an_admin_rescues_a_campaign_and_the_old_gm_loses_the_desk(stage, party):
    gm, ann, bo, _ = party
    await gm.run("chaser gm")
    assert "Hand the GM" not in str((await bo.run("chaser table")).response.components)
    admin = stage.person("admin", admin=True)
    await admin.run("chaser table")
    await admin.press("Hand the GM's seat to…")
    await admin.fill(who=ann)
    await admin.press("Yes, hand it over")
    assert "who manages this server" in stage.messages()[-1].content
    assert "The GM's desk" in private(await ann.run("chaser gm"))
    assert "Only the GM" in private(await gm.choose("Open", "GM sheet"))


async def test_the_desk_is_private_and_keeps_the_longest_notes_whole(stage, party):
    gm, ann, *_ = party
    await gm.run("challenge prepare", name="The butler", mind=3)
    for person, names in ((gm, ["The butler"]), (ann, [])):
        offered = await person.member.autocomplete(stage.channel, "challenge prepare", "name", "")
        assert [choice["name"] for choice in offered] == names
    assert "Only the GM" in private(await ann.run("chaser gm"))
    await stage.wait(601)
    assert "**Mirela** for 10 minutes" in private(await gm.run("chaser gm"))
    await gm.press("Notes")
    await gm.fill(notes="butler " * 571)
    await gm.choose("Open", "GM sheet")
    read = last(gm)
    while "Next" in labels(next(gm.sees())):
        await gm.press("Next")
        read += last(gm)
    assert read.count("butler") == 571
    assert not any("butler" in message.content for message in ann.sees())


async def test_a_ready_made_challenge_takes_two_taps(stage, party):
    await party.gm.run("challenge prepare")
    taps = count_taps(stage)
    await party.gm.choose("Ready-made", "The Dinner Party")
    await party.gm.press("Reveal now")
    assert "The Dinner Party" in party.ann.find("Act").content
    assert len(taps) == 2


async def test_the_fullest_map_still_fits_discord(stage, party):
    gm = party.gm
    (game,) = await stage.bot.store.games_of(gm.id)

    async def play(actor, move):
        origin = Origin(stage.env.now().timestamp(), actor, game.place)
        return (await stage.bot.store.play(RULES, game.id, move, origin)).game.state

    await play(gm.id, Configure("door", "open"))
    for user in range(1, 8):
        state = await play(user, QuickStart())
    for seat in state.seats:
        await play(gm.id, WriteMilestones(seat.id, tuple(f"{n}" + "*" * 299 for n in range(3))))
    assert "message.md" in [f.filename for f in (await gm.run("chaser map")).response.attachments]
    await gm.press("Edit the map")
    await gm.press("Change the order")
    await gm.choose("Move a Milestone (more)", "30. ")
    await gm.choose("Its new place", "1. First")
    await gm.run("chaser vision")
    assert len(labels(gm.find("Tag for"))) == 12
    await gm.run("chaser milestone")
    await gm.choose("Which is accomplished? (more)", "26. ")
    await gm.press("Accomplished")
    assert "suits up to 4 players" in stage.messages()[0].content
