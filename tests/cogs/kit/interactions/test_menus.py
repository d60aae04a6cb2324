import asyncio

import pytest
from discord import app_commands

from cogs.kit import Form, Menu, Option, Route, Screen, Text, tapped
from cogs.kit.delivery.tokens import LIFE
from engine.refusal import Refusal
from ops.playground.simulator import interaction_of

PICK = Route[()]("test.pick")
ANSWERS = ("form", "refusal", "reply", "announce", "show", "nothing", "slow")
SCREEN = Screen("Pick one", [Menu("Answer by…", PICK(), [Option(how, how) for how in ANSWERS])])


@PICK.handler
async def pick(tap):
    if tap.filled:
        await tap.reply("Thanks")
        return
    match tap.values[0]:
        case "form":
            await tap.form(Form("A form", PICK(), [Text("box", "A box")]))
        case "refusal":
            raise Refusal("No.")
        case "reply" | "announce":
            await getattr(tap, tap.values[0])("Here")
        case "show":
            await tap.show(SCREEN)
        case "slow":
            await asyncio.sleep(30)
            await tap.reply("At last")


async def with_menu(stage, how, screen=SCREEN):
    @app_commands.command()
    @tapped
    async def menu(tap):
        await getattr(tap, how)(screen)

    stage.bot.tree.add_command(menu)
    await stage.bot.tree.sync()
    ann = stage.person("Ann")
    return ann, (await ann.run("menu")).response


@pytest.mark.parametrize("how", ["reply", "announce"])
async def test_an_option_can_be_picked_again_however_it_was_answered(stage, how, monkeypatch):
    ann, message = await with_menu(stage, how)
    for answer in ANSWERS:
        if answer == "slow":
            monkeypatch.setattr("cogs.kit.interactions.replies.PATIENCE", 0.01)
        for _ in range(2):
            await ann.choose("Answer", answer, on=message)
            await stage.wait(30)
    seen = [(m.content, m.ephemeral) for m in ann.sees()]
    for shown in [("No.", True), ("Here", True), ("Here", False), ("At last", True)]:
        assert seen.count(shown) == 2
    assert message.content == "Pick one"


@pytest.mark.parametrize("answer", ["form", "refusal", "announce", "nothing"])
async def test_a_reset_carries_no_view_that_could_land_on_a_newer_one(stage, answer):
    ann, message = await with_menu(stage, "announce")
    before = len(stage.env.http_requests)
    await ann.choose("Answer", answer, on=message)
    edits = [
        call.json.get("data", call.json)
        for call in stage.env.http_requests[before:]
        if call.method == "PATCH" or call.json.get("type") == 7
    ]
    assert edits == [{"allowed_mentions": {"parse": []}}]


@pytest.mark.parametrize("how", ["reply", "announce"])
async def test_a_menu_in_a_layout_is_reset_too(stage, how):
    ann, message = await with_menu(stage, how, Screen(blocks=["Pick one", *SCREEN.controls]))
    layout = message.components
    for answer in ("form", "form", "refusal", "refusal", "announce", "announce"):
        await ann.choose("Answer", answer, on=message)
    assert message.components == layout


async def test_the_stage_refuses_an_option_whose_reset_failed(stage):
    ann, message = await with_menu(stage, "reply")
    stage.env.inject_error("PATCH", "/webhooks/*", status=404, code=10008)
    await ann.choose("Answer", "form", on=message)
    assert ann.form
    with pytest.raises(LookupError, match="stuck"):
        await ann.choose("Answer", "form", on=message)


@pytest.mark.parametrize("how", ["reply", "announce"])
async def test_a_menu_that_opens_a_form_is_not_reset_by_that_forms_token(stage, how):
    ann, message = await with_menu(stage, how)
    opened = await ann.choose("Answer", "form", on=message)
    token = interaction_of(opened).token
    assert not [c for c in stage.env.http_requests if c.method == "PATCH" and token in c.path]
    await ann.choose("Answer", "form", on=message)


@pytest.mark.parametrize("how", ["reply", "announce"])
async def test_an_old_menu_is_reset_at_the_latest_when_its_form_is_sent(stage, how):
    ann, message = await with_menu(stage, how)
    await stage.wait(LIFE)
    await ann.choose("Answer", "form", on=message)
    if how == "reply":
        await ann.fill(box="text")
    await ann.choose("Answer", "form", on=message)
    assert ann.form
