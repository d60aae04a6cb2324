"""Our calls carry what discord.py's public methods would, which is known to suit Discord."""

import io

import aiohttp
import discord
import pytest
from discord import app_commands

from cogs.kit import Button, File, Screen, discord_api, tapped
from cogs.kit.ui.payloads import payload_of

SCREEN = Screen("Hello", [Button("Go", "go")], files=[File("a.txt", b"a")], ping=[7])


def the_usual_way():
    view = discord.ui.View()
    view.add_item(discord.ui.Button(label="Go", custom_id="go"))
    view.stop()
    pings = discord.AllowedMentions(users=[discord.Object(7)])
    arguments = {"content": "Hello", "view": view, "allowed_mentions": pings}
    return arguments, [discord.File(io.BytesIO(b"a"), "a.txt")]


def as_new():
    arguments, files = the_usual_way()
    return arguments | {"files": files, "suppress_embeds": True}


def bodies(stage, count):
    """The latest requests, without the fields that are at Discord's default."""

    def bare(node):
        if isinstance(node, dict):
            return {key: bare(it) for key, it in node.items() if it is not False and it is not None}
        return list(map(bare, node)) if isinstance(node, list) else node

    return [(call.method, bare(call.json)) for call in stage.env.http_requests[-count:]]


async def test_a_message_and_its_edit(stage):
    channel = stage.bot.get_partial_messageable(stage.channel.id)
    payload = await payload_of(SCREEN, pictures=False)
    arguments, files = the_usual_way()
    message = await channel.send(nonce="once", **as_new())
    await channel.get_partial_message(message.id).edit(attachments=files, **arguments)
    await discord_api.send(stage.bot, channel.id, payload, "once")
    await discord_api.edit(stage.bot, channel.id, message.id, payload)
    sent = bodies(stage, 4)
    assert sent[2:] == sent[:2]


@pytest.mark.parametrize("private", [False, True])
async def test_a_reply_and_a_follow_up(stage, private):
    @app_commands.command()
    async def usual(interaction: discord.Interaction):
        await interaction.response.send_message(ephemeral=private, **as_new())
        await interaction.followup.send(ephemeral=private, **as_new())

    @app_commands.command()
    @tapped
    async def ours(tap):
        for _ in range(2):
            await (tap.reply if private else tap.announce)(SCREEN)

    for command in (usual, ours):
        stage.bot.tree.add_command(command)
    await stage.bot.tree.sync()
    ann = stage.person("Ann")
    await ann.run("usual")
    await ann.run("ours")
    sent = bodies(stage, 4)
    assert sent[2:] == sent[:2]


async def test_requests_by_a_token_carry_the_user_agent():
    bot = discord.Client(intents=discord.Intents.none())
    async with aiohttp.ClientSession() as session:
        bot.http._HTTPClient__session = session
        discord_api.send_user_agent_with_replies(bot)
        assert session.headers["User-Agent"].startswith("DiscordBot (")
