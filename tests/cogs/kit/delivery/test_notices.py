"""Pig names only who it waits for. All of this follows from that."""

from dataclasses import replace

import pytest

from cogs.kit import Referee
from cogs.kit.prefs import set_person_prefs
from engine.game import Post, Wait
from engine.notices import DAY, HOUR, MINUTE
from engine.store import Origin, Place
from ops.playground.simulator import stored
from ops.playground.stage import labels
from tests.pig import cog
from tests.pig.rules import PIG, begin, board
from tests.support.play import close_dms


@pytest.fixture
def settings(monkeypatch):
    monkeypatch.setattr("tests.pig.rules.TURN_SECONDS", 1000 * DAY)
    return {"extensions": ("tests.pig.cog",)}


@pytest.fixture
async def players(stage, dice):
    """Ann has just lost her turn to Bo."""
    ann, bo = stage.person("Ann"), stage.person("Bo")
    await ann.run("pig", opponent=bo)
    await ann.fill(stakes="honour")
    dice.load(1)
    await ann.press("Roll")
    return ann, bo


def dms(person):
    return person.stage.messages(person.dm)


def pings(person):
    return [m for m in person.stage.messages() if person.id in stored(m).ping_user_ids]


async def test_a_live_table_is_quiet_for_minutes_then_told_once_across_restarts(stage, players):
    ann, bo = players
    await stage.wait(3 * MINUTE - 1)
    assert not dms(bo)
    await stage.restart()
    await stage.wait(2)
    await stage.restart()
    await stage.wait(MINUTE)
    (notice,) = dms(bo)
    assert notice.content.splitlines()[0] == "It's your move in Pig."
    assert not notice.flags.components_v2
    assert not dms(ann) and not pings(bo)
    assert "Bo to play" in (await bo.press("Open", notice)).response.content


async def test_nobody_is_told_of_a_wait_that_is_over_or_that_they_began(stage, players, dice):
    ann, bo = players
    dice.load(4)
    await bo.press("Roll")
    await stage.wait(19 * MINUTE)
    assert not dms(ann) and not dms(bo)


async def test_reminders_back_off_and_end(stage, players):
    _, bo = players
    counts = []
    for seconds in (4 * MINUTE, 17 * MINUTE, HOUR, HOUR, DAY, 30 * DAY):
        await stage.wait(seconds)
        counts.append(len(dms(bo)))
    assert counts == [1, 2, 2, 3, 4, 4]


async def test_a_long_outage_ends_in_one_notice(stage, players):
    _, bo = players
    await stage.restart(down_for=5 * HOUR)
    await stage.wait(HOUR)
    assert len(dms(bo)) == 1


@pytest.mark.parametrize("why", ["closed", "preferred"])
async def test_a_mention_stands_in_for_the_dm(stage, players, why):
    _, bo = players
    if why == "closed":
        close_dms(bo)
    else:
        await set_person_prefs(stage.bot.store, bo.id, mentions=True)
    await stage.wait(4 * MINUTE)
    (notice,) = pings(bo)
    assert notice.content.startswith(f"<@{bo.id}> It's your move") and not dms(bo)


async def test_a_notice_that_cannot_be_worded_is_logged_once_and_dropped(stage, players, faults):
    _, bo = players
    stage.faults_expected = True
    pig = stage.bot.games["pig"]
    stage.bot.add_game(replace(pig, notice=lambda game_id, what: 1 / 0))
    await stage.wait(4 * MINUTE)
    assert not await stage.bot.store.outbox.owing()
    assert "ZeroDivisionError" in faults.pop() and not faults
    stage.bot.add_game(pig)
    await stage.wait(17 * MINUTE)
    assert len(dms(bo)) == 1


async def test_a_nudge_names_its_sender_and_cannot_be_repeated_at_once(stage, players):
    ann, bo = players
    await ann.run("games")
    await ann.press("Open")
    assert "on its way to Bo" in (await ann.press("Nudge")).response.content
    assert "again in 5 minutes" in (await ann.press("Nudge")).response.content
    await stage.wait(4 * MINUTE)
    (notice,) = dms(bo)
    assert "Ann is waiting for you" in notice.content
    await bo.run("games")
    assert "Nudge" not in labels((await bo.press("Open")).response)


async def test_with_reminders_off_one_is_told_once_and_the_nudger_hears_why(stage, players):
    ann, bo = players
    await set_person_prefs(stage.bot.store, bo.id, reminders=False)
    for _ in range(3):
        await stage.wait(HOUR)
    await ann.run("games")
    await ann.press("Open")
    assert "reminders off: Bo" in (await ann.press("Nudge")).response.content
    assert len(dms(bo)) == 1


async def test_games_tells_since_when_and_keeps_an_ended_game_for_a_while(stage, players, dice):
    ann, bo = players
    began = round(stage.env.now().timestamp())
    await stage.wait(HOUR)
    assert f"This began <t:{began}:R>" in (await bo.run("games")).response.content
    dice.load(6, 6, 6, 6)
    for label in ["Roll"] * 4 + ["Hold"]:
        await bo.press(label)
    assert "Ended" in (await ann.run("games")).response.content
    await stage.wait(15 * DAY)
    assert "Pig" not in (await ann.run("games")).response.content


@pytest.mark.parametrize("refused", [False, True])
async def test_a_post_that_pings_stands_for_the_notice_only_if_it_arrived(stage, dice, refused):
    def waits(pig):
        return [Wait(pig.players[1], board(pig), told_by="call")]

    rules = replace(PIG, waits=waits, posts=lambda pig: [Post("call", board(pig))])
    stage.bot.add_game(Referee(rules=rules, post=cog.post))
    ann, bo = stage.person("Ann"), stage.person("Bo")
    if refused:
        path = f"/channels/{stage.channel.id}/messages"
        stage.env.inject_error("POST", path, status=403, code=50013, times=None)
    origin = Origin(stage.env.now().timestamp(), ann.id, Place(stage.guild.id, stage.channel.id))

    async def start():
        played = await stage.bot.store.start(rules, lambda ctx: begin(ctx, bo.id, "tea"), origin)
        stage.bot.send_owed(played.game.id)

    await stage.env.as_bot(start())
    await stage.wait(4 * MINUTE)
    assert len(dms(bo)) == refused


async def test_a_post_from_before_the_wait_does_not_stand_for_its_notice(
    stage, players, dice, monkeypatch
):
    def waits(pig):
        return [Wait(pig.players[pig.turn], board(pig), told_by="board")]

    ann, bo = players
    monkeypatch.setattr(cog, "PIG", replace(PIG, waits=waits))
    stage.bot.add_game(Referee(rules=cog.PIG, post=cog.post))
    await stage.wait(2 * MINUTE)
    dice.load(1)
    await bo.press("Roll")
    await stage.wait(4 * MINUTE)
    assert len(dms(ann)) == 1
