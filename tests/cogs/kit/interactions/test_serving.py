import asyncio
import re

import pytest
from discord import app_commands

from cogs.kit import Button, Form, PeopleBox, Route, Screen, tapped
from cogs.kit.ui.routes import ROUTES
from tests.support.play import limited_calls

ODD = Route[str]("test.odd")


@ODD.handler
async def misbehave(tap, how: str):
    if how == "crash":
        raise RuntimeError("a secret journal line")
    if how.startswith("slow"):
        await asyncio.sleep(30)
        await (tap.announce if how == "slow public" else tap.reply)("At last")
    if how == "people" and tap.filled:
        await tap.reply(" ".join(map(str, tap.people)))
    elif how == "people":
        await tap.form(Form("Who?", ODD(how), [PeopleBox("who", "Players", most=2)]))
    if how == "long":
        await tap.reply("**7**\n" + "a line of dice\n" * 300)


@pytest.fixture
def settings():
    return {"extensions": ("tests.pig.cog",), "command_limit": 30}


@pytest.fixture
async def ann(stage):
    return stage.person("Ann")


async def with_buttons(stage, *ids):
    @app_commands.command()
    @tapped
    async def odd(tap):
        await tap.announce(Screen("Odd", [Button(f"{n}", id) for n, id in enumerate(ids)]))

    stage.bot.tree.add_command(odd)
    await stage.bot.tree.sync()
    await stage.people[0].run("odd")


async def start_pig(ann):
    await ann.run("pig", opponent=ann.stage.person("Bo"))
    return (await ann.fill(stakes="tea")).response


async def test_every_command_is_served_and_every_route_handled(stage):
    commands = [c for c in stage.bot.tree.walk_commands() if isinstance(c, app_commands.Command)]
    served = tapped(misbehave).__code__
    assert commands
    assert [c.qualified_name for c in commands if c.callback.__code__ is not served] == []
    assert [name for name, route in ROUTES.items() if route._handler is None] == []


async def test_a_press_on_a_post_is_answered_by_its_edit_at_no_cost(stage, ann, dice):
    before = len(limited_calls(stage))
    board = await start_pig(ann)
    dice.load(4)
    await ann.press("Roll")
    assert "4 at risk" in board.content
    assert len(limited_calls(stage)) == before


async def test_a_refused_form_hands_the_text_back_and_reopens_with_it(stage, ann):
    bo, stakes = stage.person("Bo"), "*" * 301
    await ann.run("pig", opponent=bo)
    refusal = (await ann.fill(stakes=stakes)).response
    assert refusal.ephemeral
    assert "at most 300 characters" in refusal.content
    assert r"\*" * 301 in refusal.content
    await ann.run("pig", opponent=bo)
    assert ann.form["components"][0]["component"]["value"] == stakes


async def test_an_old_button_shows_the_present(stage, ann, dice):
    board = await start_pig(ann)
    await with_buttons(stage, board.components[0]["components"][0]["custom_id"])
    dice.load(4)
    await ann.press("Roll")
    shown = (await ann.press("0")).response
    assert shown.ephemeral
    assert shown.content.startswith("The game has moved on.")
    assert "4 at risk" in shown.content


async def test_a_deleted_post_is_posted_again(stage, ann):
    board = await start_pig(ann)
    stage.env.delete_message(board)
    await stage.wait(61)
    (again,) = stage.messages()
    assert again.id != board.id
    assert f"{stage.people[1].name} to play" in again.content


@pytest.mark.parametrize(
    "forged", ["nonsense", "pig.play:1", 'pig.play:1,["Win"]', "pig.start:[[[", ODD("\0")]
)
async def test_an_unknown_button_is_refused(stage, ann, forged):
    await with_buttons(stage, forged)
    assert "don't know that button" in (await ann.press("0")).response.content


@pytest.mark.parametrize("retired", ["pig.gone:{id},7", 'pig.play:{id},["Win"]'])
async def test_a_button_that_is_no_longer_known_shows_its_game(stage, ann, dice, retired):
    await start_pig(ann)
    (game,) = await stage.bot.store.games_of(ann.id)
    await with_buttons(stage, retired.format(id=game.id))
    shown = (await ann.press("0")).response
    assert shown.ephemeral and "Ann to play" in shown.content
    dice.load(4)
    await ann.press("Roll", shown)
    assert "4 at risk" in stage.messages()[0].content


async def test_a_form_can_ask_for_people(stage, ann):
    bo, cy = stage.person("Bo"), stage.person("Cy")
    await with_buttons(stage, ODD("people"))
    form = await ann.press("0")
    sent = await ann.member.submit_modal(form, {"who": [cy.member, bo.member]})
    assert sent.response.content == f"{cy.id} {bo.id}"


async def test_a_fault_gives_a_reference_that_is_in_the_log(stage, ann, faults):
    stage.faults_expected = True
    await with_buttons(stage, ODD("crash"))
    apology = (await ann.press("0")).response
    assert apology.ephemeral
    assert "secret" not in apology.content
    assert re.search("`(.+)`", apology.content)[1] in faults[0]


@pytest.mark.parametrize("how", ["slow private", "slow public"])
async def test_a_slow_answer_is_deferred_privately(stage, ann, monkeypatch, how):
    monkeypatch.setattr("cogs.kit.interactions.replies.PATIENCE", 0.01)
    await with_buttons(stage, ODD(how))
    result = await ann.press("0")
    assert result.ephemeral
    await stage.wait(30)
    assert [m.ephemeral for m in ann.sees() if m.content == "At last"] == [how == "slow private"]


async def test_text_past_the_limit_is_attached_whole(stage, ann):
    await with_buttons(stage, ODD("long"))
    reply = (await ann.press("0")).response
    assert reply.content.startswith("**7**")
    assert (await reply.attachments[0].read()).count(b"a line of dice") == 300


async def test_the_thirty_first_command_in_ten_seconds_is_refused(stage, ann):
    replies = [(await ann.run("games")).response.content for _ in range(31)]
    assert ["30 commands in 10 seconds" in reply for reply in replies] == [False] * 30 + [True]
    assert "any game" in (await stage.person("Bo").run("games")).response.content
    await stage.wait(10)
    assert "any game" in (await ann.run("games")).response.content
