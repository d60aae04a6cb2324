"""Discord refuses a reply or a picture, or leaves something out of an interaction."""

import logging
from types import SimpleNamespace

import discord
import pytest
from discord import app_commands

from cogs.kit import Button, Picture, Screen, discord_api, tapped
from cogs.kit.interactions.permissions import INVITED
from cogs.kit.ui.layout import walk
from ops.playground import simulator
from ops.playground.stage import labels

CALLBACK = "/interactions/*/callback"
PICTURE = Picture("a pig", lambda: b"png", "pig")


@pytest.fixture
def settings(look):
    return {"extensions": ("tests.pig.cog",)}


@pytest.fixture
def ann(stage):
    return stage.person("Ann")


async def start_pig(ann, where=None):
    await ann.run("pig", where, opponent=ann.stage.person("Bo"))
    await ann.fill(stakes="tea")
    return ann.stage.messages(where)[-1]


def refuse(stage, path=CALLBACK, code=50035, times=1, method="POST", status=400):
    stage.env.inject_error(method, path, status=status, code=code, times=times)


def by_token(stage):
    return [call for call in stage.env.http_requests if call.path.startswith("/webhooks/")]


def has_picture(message):
    shown = any(node["type"] in (11, 12) for node in walk(message.components))
    return shown or bool(message.attachments)


async def test_a_roll_whose_reply_is_refused_comes_as_plain_text(stage, ann, dice, faults):
    stage.faults_expected = True
    dice.load(17)
    refuse(stage, times=2)  # With its picture, and without.
    reply = (await ann.run("roll", dice="d20")).response
    assert "17" in reply.content and not reply.ephemeral and not reply.components
    assert len(faults) == 1


async def test_a_move_whose_reply_is_refused_is_answered_and_its_post_is_sent(stage, ann):
    await ann.run("pig", opponent=stage.person("Bo"))
    refuse(stage)
    assert (await ann.fill(stakes="tea")).response.ephemeral
    (board,) = stage.messages()
    assert "Roll" in labels(board)
    assert all(call.method == "GET" for call in by_token(stage))


async def test_no_follow_up_goes_on_a_token_that_discord_never_acknowledged(stage, ann):
    board = await start_pig(ann)
    stage.env.shut_out(stage.env.bot_id, stage.channel)
    await stage.restart()  # The bot forgets the token that could edit the board.
    stage.watchers.clear()  # This press is to go unanswered.
    refuse(stage, status=404, code=10062)
    assert not (await ann.press("Roll", board)).acknowledged
    assert not by_token(stage)


async def test_a_refusal_that_used_up_the_first_response_is_followed_up(stage, ann, monkeypatch):
    respond = discord_api.respond

    async def refuse_late(interaction, *args):
        monkeypatch.setattr(discord_api, "respond", respond)
        await respond(interaction, discord.InteractionResponseType.deferred_channel_message, {})
        response = SimpleNamespace(status=400, reason="Bad Request")
        raise discord.HTTPException(response, {"code": 20009})

    monkeypatch.setattr(discord_api, "respond", refuse_late)
    await ann.run("roll", dice="d20")
    assert "d20" in stage.messages()[-1].content


@pytest.mark.parametrize("code", [20009, 50035, 50046])
@pytest.mark.parametrize("kind", ["classic", "gallery", "thumbnail"])
@pytest.mark.parametrize("edited_by", ["reply", "token", "channel"])
async def test_a_refused_picture_leaves_its_post_up_to_date(
    stage, ann, dice, look, code, kind, edited_by
):
    look["picture"] = Picture("a pig", PICTURE.draw, "pig", thumbnail=kind == "thumbnail")
    look["blocks"] = [] if kind == "classic" else ["A layout"]
    board = await start_pig(ann)
    assert has_picture(board)
    if edited_by == "reply":
        dice.load(1)
        refuse(stage, code=code)
        await ann.press("Roll")
    else:
        if edited_by == "channel":
            await stage.restart()
        # A classic message is also tried as a layout, which gives the same error.
        times = 2 if (code, kind) == (50035, "classic") else 1
        refuse(stage, "*/messages/*", code, times, method="PATCH")
        await stage.wait(61)
    assert "Bo to play" in board.content and "Roll" in labels(board) and not has_picture(board)


async def test_a_private_reply_keeps_its_buttons_when_its_picture_is_refused(stage, ann):
    @app_commands.command()
    @tapped
    async def look(tap):
        await tap.reply(Screen("Look", [Button("Go", "go")], PICTURE))

    stage.bot.tree.add_command(look)
    await stage.bot.tree.sync()
    refuse(stage, code=20009)
    reply = (await ann.run("look")).response
    assert labels(reply) == ["Go"] and not has_picture(reply)


@pytest.mark.parametrize("where", ["server", "DM"])
async def test_a_game_is_played_where_it_began_though_only_the_channels_id_came(stage, ann, where):
    stage.env.omits_channel = True
    channel = stage.channel if where == "server" else ann.dm
    await ann.run("skate practice", channel)
    if ann.form:
        await ann.fill()
    (game,) = await stage.bot.store.games_of(ann.id)
    assert game.place.channel_id == channel.id


@pytest.mark.parametrize("by", ["command", "press"])
async def test_a_fault_while_a_tap_is_made_is_answered_and_logged(
    stage, ann, faults, monkeypatch, by
):
    await start_pig(ann)
    stage.faults_expected = True
    monkeypatch.setattr(stage.bot.names, "hear", lambda interaction: 1 / 0)
    apology = (await (ann.run("games") if by == "command" else ann.press("Roll"))).response
    (logged,) = faults
    assert apology.ephemeral and apology.content.split("`")[1] in logged
    assert "ZeroDivisionError" in logged


async def test_a_cut_connection_is_logged_with_its_route_and_no_token(
    stage, ann, monkeypatch, caplog
):
    await start_pig(ann)
    dispatch = simulator.router.dispatch

    def cut(*args, **request):
        monkeypatch.setattr(simulator.router, "dispatch", dispatch)
        raise ConnectionResetError

    monkeypatch.setattr(simulator.router, "dispatch", cut)
    with caplog.at_level(logging.WARNING):
        await stage.wait(61)
    (record,) = caplog.records
    route = "on PATCH /webhooks/{webhook_id}/{webhook_token}/messages/@original"
    assert record.args[-1].__notes__ == [route]


async def test_a_long_private_text_comes_whole_without_attach_files(stage, ann):
    @app_commands.command()
    @tapped
    async def long(tap):
        await tap.reply("".join(f"Line {n} of many.\n" for n in range(1000)))

    stage.bot.tree.add_command(long)
    await stage.bot.tree.sync()
    stage.env.set_permissions(stage.guild, bot=INVITED.value, nobody=1 << 15)  # Attach Files
    await ann.run("long")
    assert sum(message.content.count("of many") for message in ann.sees()) == 1000
