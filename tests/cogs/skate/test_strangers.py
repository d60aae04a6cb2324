"""A duel among strangers: private limits, blocks, and a player who has gone."""

import pytest

from engine.notices import DAY
from engine.skate.model.pack import built_in
from engine.skate.model.topics import doubtful_topics, typed_topics
from engine.skate.rules import SKATE
from ops.playground.skate import accept, draw, start_duel, write
from ops.playground.stage import labels
from tests.cogs.skate.journal.test_dms import read_by
from tests.cogs.skate.journal.test_writing import concede, keepsake, newest, one_turn, say


async def test_saved_limits_are_shown_to_nobody_until_they_are_confirmed(ann, bob):
    await ann.run("skate practice")
    await ann.press("Make my Alter")
    await ann.fill(limits="what happened in May")
    board = (await ann.run("skate start", opponent=bob)).response
    await bob.press("Accept", board)
    assert bob.form and "in May" not in str(bob.form) + read_by(bob)
    await accept(ann, board, name="Ash")
    assert "in May" in (await bob.press("Accept", board)).response.content


@pytest.mark.parametrize("typed", ["self harm", "Selfharm", "SELF–HARM.", "no self_harm please"])
def test_a_topic_is_found_however_it_is_spelt(typed):
    assert typed_topics(typed)[0] == ["self-harm"]


@pytest.mark.parametrize(
    ("typed", "topics"),
    [
        ("slef harm", ["self-harm"]),
        ("what Dad did", ["family"]),
        ("spiders, drowning", ["deep water", "insects"]),
        ("clowns", []),
    ],
)
def test_what_a_limit_may_mean(typed, topics):
    assert not typed_topics(typed)[0]
    assert sorted(doubtful_topics(typed, built_in().index.topics)) == topics


async def test_the_bot_asks_when_it_is_unsure_of_a_limit(stage, ann, bob):
    await accept(ann, (await ann.run("skate start", opponent=bob)).response, limits="spiders")
    await ann.press("Rule out insects")
    (duel,) = await stage.bot.store.games_of(ann.id)
    assert (await stage.bot.store.load(SKATE, duel.id)).state.off_limits == ("insects", "spiders")


async def test_a_pair_has_one_invitation_and_a_silent_invitee_gets_no_dm(stage, ann, bob):
    board = (await ann.run("skate start", opponent=bob)).response
    for host, guest in ((ann, bob), (bob, ann)):
        assert "already" in (await host.run("skate start", opponent=guest)).response.content
    await stage.wait(2 * DAY)
    await ann.run("skate nudge")
    await ann.run("pause")
    await ann.press("Resume", board)
    await ann.press("Decline", board)
    await stage.wait(DAY)
    assert not list(bob.sees(bob.dm))
    assert sum(f"<@{bob.id}>" in message.content for message in stage.messages()) <= 1


async def test_invitations_that_are_never_taken_up_stop_pinging(stage, ann, bob):
    async def invite(host):
        board = (await host.run("skate start", opponent=bob)).response
        await stage.wait(600)
        return board, f"<@{bob.id}>" in read_by(bob)

    pings = []
    for ender in (bob, ann, bob, ann):
        board, pinged = await invite(ann)
        pings.append(pinged)
        await ender.press("Decline", board)
    assert pings == [True, True, False, False]
    board, pinged = await invite(stage.person("cy"))
    assert pinged
    await bob.press("Decline", board)

    board = await start_duel(ann, bob)
    await concede(bob)
    assert (await invite(ann))[1]


async def test_decline_and_block(ann, bob):
    board = (await ann.run("skate start", opponent=bob)).response
    await bob.press("Decline and block", board)
    assert "called off" in board.content
    assert "can't invite" in (await ann.run("skate start", opponent=bob)).response.content
    board = (await bob.run("skate start")).response
    await ann.press("Offer to play", board)
    assert "offers to play" not in board.content


async def test_a_banned_players_sealed_entry_stays_theirs(stage, ann, bob, board):
    await draw(bob)
    await say(bob, "An insult.")
    await bob.press("Seal")
    stage.env.ban(bob.member)
    await stage.wait(16 * 60)
    await one_turn(ann)
    await stage.wait(1)
    await ann.press("End it")
    assert "walked away" in board.content
    assert "insult" not in read_by(ann) + "".join((await keepsake(ann)).values())


async def test_a_dm_deleted_during_a_time_out_is_not_read_afterwards(stage, ann, bob, board):
    await draw(bob)
    await say(bob, "Fair.")
    regretted = await say(bob, "An insult.")
    await bob.press("Seal")
    stage.env.time_out(bob.member, 3600)
    await stage.wait(16 * 60)
    await one_turn(ann)
    await bob.delete(regretted)
    await stage.wait(3600)
    for person in (bob, ann):
        await person.press("Resume", board)
    await ann.press("Seal")
    assert "> Fair." in read_by(ann) and "insult" not in read_by(ann)


async def test_a_banned_players_dm_shows_them_nothing_of_the_duel(stage, ann, bob, board):
    await draw(bob)
    stage.env.ban(bob.member)
    await stage.wait(16 * 60)
    await say(bob, "Still here.")
    assert "I read DMs only" in newest(bob).content


async def test_a_stopped_duel_can_be_kept_until_its_player_is_back(stage, ann, bob, board):
    await stage.bot.bar(stage.guild.id, bob.id)
    await stage.restart()
    await ann.press("Keep it")
    await stage.wait(DAY)
    assert "Stopped" in board.content and "is kept" in newest(ann).content
    await stage.bot.bar(stage.guild.id, bob.id, False)
    await bob.press("Resume", board)
    await one_turn(ann, bob)
    assert "Turn 2" in board.content


@pytest.mark.parametrize("begun", [False, True])
@pytest.mark.parametrize("removes", [False, True])
async def test_a_moderator_ends_a_duel_or_an_invitation(stage, ann, bob, begun, removes):
    if begun:
        board = await start_duel(ann, bob)
        await draw(bob)
        await write(bob, "Sealed.")
    else:
        board = (await ann.run("skate start", opponent=bob)).response
    (duel,) = await stage.bot.store.games_of(ann.id)
    assert duel.standing.invitation != begun
    await stage.bot.play(SKATE, duel.id, SKATE.remove(bob.id) if removes else SKATE.end)
    await stage.restart()
    assert ("left unfinished" if begun else "called off") in board.content
    assert "Accept" not in labels(board)
    assert ("> Sealed." in read_by(ann)) == (begun and not removes)


async def test_the_thread_of_an_open_duel_names_nobody(stage, ann, bob, board):
    await ann.press("More…", board)
    for person in (ann, bob):
        await person.press("Play in the open")
    (thread,) = stage.channel.threads
    assert "Dream Skate" in thread.name and "Ash" not in thread.name
