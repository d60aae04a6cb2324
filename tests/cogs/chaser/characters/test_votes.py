import discord
import pytest

from engine.chaser.campaign.sessions import ConfirmBelief, EndSession
from engine.chaser.rules import RULES
from ops.playground.chaser import seat_table
from ops.playground.stage import labels
from tests.support.chaser_play import pinged, private

YES, NO = "✅", "❌"


async def propose(party, where=None, **options):
    options = {"player": party.bo, "tag": "Brave"} | options
    return (await party.ann.run("tagvote", where, **options)).response


async def lengthen(gm):
    await gm.run("chaser settings")
    await gm.choose("Tag Votes", "Tag Votes: 1 hour")


@pytest.mark.parametrize(("delay", "ending"), [(9.9, "passed"), (10.1, "time ran out")])
async def test_a_yes_counts_only_within_ten_seconds(stage, party, delay, ending):
    vote = await propose(party)
    assert [str(reaction.emoji) for reaction in vote.message.reactions] == [YES, NO]
    assert pinged(stage) == [party.cy.id]
    assert labels(vote) == ["Veto (GM)"]
    await stage.wait(delay)
    await party.cy.react(vote, YES)
    assert ending in vote.content
    assert ("Brave" in private(await party.bo.run("sheet"))) == (ending == "passed")


async def test_only_the_voters_reactions_count_and_can_be_taken_back(stage, party):
    dee = stage.person("dee")
    await dee.press("Join", stage.messages()[0])
    await party.gm.press("Let them in")
    await dee.press("Quick start")
    vote = await propose(party)
    for outsider in (party.gm, party.bo, stage.person("eve")):
        await outsider.react(vote, YES)
        await outsider.react(vote, NO)
    await party.cy.react(vote, "👍")
    await party.cy.react(vote, YES)
    await party.cy.unreact(vote, YES)
    await dee.react(vote, YES)
    assert f"<@{party.cy.id}>: react" in vote.content
    await party.cy.react(vote, YES)
    assert "passed" in vote.content


async def test_a_no_fails_it_and_it_can_run_again_and_be_vetoed(party):
    first = await propose(party, tag="stubborn", remove=True)
    await party.cy.react(first, NO)
    assert "**Osric** keeps “Stubborn”" in first.content
    second = (await party.ann.press("Run again")).response
    assert "someone said no" in first.content
    assert not labels(first), "it can be run again only once"
    await party.cy.react(second, YES)
    assert "**Osric** loses “Stubborn”" in second.content
    assert "Only the GM" in private(await party.bo.press("Veto"))
    await party.gm.press("Veto")
    assert "vetoed" in second.content
    assert "Stubborn" in private(await party.bo.run("sheet"))


@pytest.mark.parametrize("has_token", [True, False])
async def test_a_passed_vote_is_two_lines_and_loses_its_veto_with_the_session(party, has_token):
    vote = await propose(party)
    await party.cy.react(vote, YES)
    closed = vote.content
    assert (len(closed.splitlines()), labels(vote)) == (2, ["Veto (GM)"])
    (game,) = await party.gm.stage.bot.store.games_of(party.gm.id)
    party.gm.stage.bot.store.edits_freely = lambda message_id: has_token
    for move in (EndSession(1), ConfirmBelief(1)):
        await party.gm.stage.bot.play(RULES, game.id, move, actor=party.gm.id)
    await party.gm.stage.wait(1)
    assert (vote.content, labels(vote)) == (closed, [] if has_token else ["Veto (GM)"])


async def test_a_restart_voids_a_ten_second_vote(stage, party):
    vote = await propose(party)
    await stage.restart(down_for=3)
    await party.cy.react(vote, YES)
    assert "void" in vote.content
    assert labels(vote) == ["Run again"]


async def test_a_longer_vote_has_buttons_and_outlasts_a_restart(stage, party):
    await lengthen(party.gm)
    by_reaction, by_button = await propose(party), await propose(party, tag="Kind")
    await stage.restart(down_for=1200)
    await party.cy.react(by_reaction, YES)
    assert "no vote" in private(await party.gm.press("Yes", by_button))
    await party.cy.press("Yes", by_button)
    assert "passed" in by_reaction.content
    assert "passed" in by_button.content


async def test_a_deleted_vote_is_closed_exactly_once(stage, party):
    await lengthen(party.gm)
    vote = await propose(party)
    stage.env.delete_message(vote)
    await stage.wait(7200)
    assert sum("time ran out" in message.content for message in stage.messages()) == 1


async def test_buttons_stand_in_where_the_bot_may_not_react(stage, party):
    denied = {stage.guild.default_role: discord.PermissionOverwrite(add_reactions=False)}
    quiet = stage.guild.create_text_channel("quiet", overwrites=denied)
    await seat_table(*party, where=quiet)
    vote = await propose(party, quiet)
    await party.cy.press("Yes", vote)
    assert "passed" in vote.content


async def test_the_members_menu_opens_a_vote_with_one_form(stage, party):
    ann, bo = party.ann.member, party.bo.member
    form = await ann.context_menu(stage.channel, "Tag Vote", bo)
    assert "one Tag" in private(await ann.submit_modal(form, {"add": " "}))
    form = await ann.context_menu(stage.channel, "Tag Vote", bo)
    vote = (await ann.submit_modal(form, {"add": "[Brave](x)"})).response
    await party.cy.react(vote, YES)
    assert r"gains “\[Brave\](x)”" in vote.content
    assert "not your own" in private(await bo.context_menu(stage.channel, "Tag Vote", bo))


async def test_a_pause_calls_a_short_vote_off(stage, party):
    vote = await propose(party)
    await party.bo.run("pause")
    assert "called off" in vote.content and not labels(vote)
    notice = stage.messages()[-1].content
    assert "pause" in notice
