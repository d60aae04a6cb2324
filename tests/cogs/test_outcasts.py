"""In random play a member is banned, timed out, barred or shut out, and goes on trying from DMs."""

import re

import pytest

from cogs.kit.consent import set_blocked
from cogs.kit.delivery.members import TRUSTED_FOR
from engine.notices import DAY
from ops.playground.stage import text_of
from tests.support.curiosity import ENDINGS, SPOILERS
from tests.support.random_player import RandomPlayer

UNDER_WAY = {"skate": ("Seal",), "chaser": ("QuickStart", "CallCheck")}


async def befall(stage, person, mishap):
    if mishap == "barred":
        await stage.env.as_bot(stage.bot.bar(stage.guild.id, person.id))
    elif mishap == "banned":
        stage.env.ban(person.member)
    elif mishap == "timed out":
        stage.env.time_out(person.member, 27 * DAY)
    else:
        stage.env.shut_out(person.id, stage.channel)
    await stage.env.settle()


async def under_way(stage, game, seed):
    """A random player in mid-game, and one of that game's players who is neither GM nor admin."""
    player = RandomPlayer(stage, game, seed)
    player.curiosity.avoided = {"practice", "mydata", "settings"}

    def candidates():
        seated = player.answers.players if player.running else []
        return [one for one in seated if one.name != "eve"] if len(seated) > 1 else []

    await player.make(*UNDER_WAY[game])
    while not candidates():
        await player.make(*UNDER_WAY[game])
    return player, candidates()[-1]


@pytest.mark.long
@pytest.mark.parametrize("mishap", ["banned", "timed out", "barred", "shut out"])
@pytest.mark.parametrize("game", UNDER_WAY)
async def test_nothing_of_theirs_arrives_nothing_reaches_them_and_the_game_ends(
    stage, game, mishap
):
    player, outcast = await under_way(stage, game, len(mishap))
    first = player.game
    await befall(stage, outcast, mishap)
    if mishap != "barred":
        player.kept_out.append(outcast)
        player.answers.people = [one for one in player.people if one is not outcast]
    if mishap in ("banned", "timed out"):  # No event tells the bot of these.
        await player.wait(TRUSTED_FOR + 1)

    def in_their_dms():
        messages = stage.env.messages_in(outcast.dm.id)
        return {(m.id, text_of(m)) for m in messages if m.author_id != outcast.id}

    had, tries, own = in_their_dms(), [], set()
    player.answers.new_marks()

    def is_cut_off(step):
        nonlocal had
        assert all(played.actor != outcast.id for played in step.played), step.deed
        before, had = had, in_their_dms()
        marks = player.answers.new_marks()
        if step.person is outcast:
            tries.append(step.deed)
            own.update(marks)
        if mishap == "timed out":  # They may still read.
            return
        # An answer to them may hand back what they have typed since, and no more.
        shown = {mark for _, text in had - before for mark in re.findall(r"zq\d+x", text)}
        assert step.person is outcast or had <= before, step.deed
        assert shown <= own, step.deed

    player.checks.append(is_cut_off)
    player.curiosity.avoided |= SPOILERS | ENDINGS
    player.curiosity.want(())
    await player.play(40)
    await player.try_everything(outcast)
    await player.wait(DAY)
    now = await stage.bot.store.load(first.rules, first.id)
    assert tries and outcast.id not in now.standing.waiting_for

    player.curiosity.avoided = {"practice", "mydata", "settings"}
    player.follow(now)
    player.curiosity.want(ENDINGS & player.kinds)
    await player.until(lambda: player.game.id != first.id or not player.running, within=600)
    assert (await stage.bot.store.load(first.rules, first.id)).standing.finished


@pytest.mark.long
async def test_someone_who_blocks_everyone_is_never_pinged_or_sent_a_dm(stage):
    hermit = stage.person("hermit")
    player = RandomPlayer(stage, "skate", 3)
    player.answers.people = [*player.people, hermit, hermit]
    for other in player.people:
        await set_blocked(stage.bot.store, hermit.id, other.id, True)
    for other in player.people:
        await other.run("skate start", opponent=hermit)
    await player.play(80)
    await player.wait(DAY)
    assert not any(hermit.id in message.ping_user_ids for message in player.messages())
    assert not stage.env.messages_in(hermit.dm.id)
