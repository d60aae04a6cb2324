from collections import Counter

from engine.chaser.rules import RULES
from engine.store import Place
from ops.playground.simulator import stored
from ops.playground.stage import labels
from tests.support.chaser_play import climb, private, storm
from tests.support.offers import inputs


async def test_a_pause_tells_the_table_and_holds_rolls_until_the_gm_resumes(stage, party, dice):
    gm, ann, bo, _ = party
    dice.load(1, 9)
    check = await climb(ann)
    await bo.run("pause")
    await ann.run("pause")
    (notice,) = [m for m in stage.messages() if "asked for a pause" in m.content]
    assert set(stored(notice).ping_user_ids) == {one.id for one in party}
    assert labels(check) == ["Why?"]
    assert "The table is paused" in private(await bo.run("check"))
    assert "The GM resumes" in private(await ann.press("Resume", notice))
    await stage.restart()
    await gm.run("chaser gm")
    await gm.press("Resume")
    assert "It is over" in notice.content and not labels(notice)
    assert gm.id not in stored(stage.messages()[-1]).ping_user_ids
    assert ann.id in stored(stage.messages()[-1]).ping_user_ids
    await ann.press("Accept", check)
    assert "so far" not in check.content


async def test_limits_are_asked_for_at_set_up_and_leave_no_trace_of_who_asked(stage):
    gm, ann, bo, stranger = map(stage.person, ("gm", "ann", "bo", "stranger"))
    board = (await gm.run("chaser start")).response
    assert "keeps a topic out of the story" in board.content
    for player in (ann, bo):
        await player.press("Join")
    await stranger.press("Lines and veils", board)
    assert "Press Join first" in private(await stranger.press("Add a line"))
    await ann.press("Lines and veils", board)
    await ann.press("Add a line")
    assert "no record of who" in private(await ann.fill(lines="Spiders\n\n@everyone", veils="Gore"))

    told = stage.messages()[-1]
    assert "Spiders" in told.content and "ann" not in told.content
    assert "Lines and veils (3)" in labels(board)
    assert "**Veils**, only off-screen: Gore" in private(await gm.run("chaser gm"))
    listing = await stage.bot.store.find("chaser", Place(stage.guild.id, stage.channel.id))
    game = await stage.bot.store.load(RULES, listing.id)
    assert {one.text.by for one in game.state.limits} == {0}
    assert (await stage.bot.store.history(game, None))[-1].actor == 0

    await gm.run("chaser limits")
    await gm.choose("Take one off", "Gore")
    assert "The GM took “Gore” off" in stage.messages()[-1].content


def on_offer(stage):
    """The channel's buttons, and the options of its menus."""
    public = [message for message in stage.messages() if not message.ephemeral]
    controls = [control for message in public for control in inputs(message.components)]
    return Counter(one["label"] for each in controls for one in each.get("options", [each]))


async def test_a_pause_or_a_sessions_end_takes_away_the_buttons_it_would_refuse(stage, party, dice):
    gm, ann, bo, cy = party
    dice.load(*[9, 10] * 3)
    await gm.run("chaser vision")
    for tag in ("Wary", "Grim", "Tired"):
        await gm.press("Tag for")
        await gm.fill(tag=tag)
    await storm(gm)
    dice.load(1, 2)
    check = await climb(ann, track="body")
    await gm.choose("GM", "Let it stand")
    if "Accept" in labels(check):
        await ann.press("Accept", check)
    await gm.run("check", character="Osric")
    vote = (await ann.run("tagvote", player=bo, tag="Brave")).response
    await cy.react(vote, "❌")
    before = on_offer(stage)

    await bo.run("pause")
    assert before - on_offer(stage) == {
        "Roll a check": 2,
        "Act": 1,
        "Call for a check": 1,
        "Take a turn": 1,
        "Roll": 1,
        "Run again": 1,
    }
    await gm.press("Resume")
    assert not before - on_offer(stage)

    await gm.run("chaser session")
    await gm.press("End session 1")
    assert not {"Roll a check", "Act", "Call for a check", "Take a turn", "Roll"} & {
        *on_offer(stage)
    }
    await gm.press("Mark a character")
    await gm.press("Keep playing")
    assert {"Roll a check", "Act", "Call for a check"} <= {*on_offer(stage)}
