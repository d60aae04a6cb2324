"""One hello to each new server."""

from contextlib import suppress

import discord

from cogs.chaser.practice.routes import PRACTICE as PRACTICE_SCENE
from cogs.help import GUIDE, OFFER
from cogs.kit import Bot, Button, Screen, Style, discord_api
from cogs.kit.discord_api import UNDELIVERED
from cogs.kit.text import lines, tr
from cogs.kit.ui.payloads import payload_of
from cogs.skate.common.routes import PRACTICE
from engine.language import speaking
from engine.store import Kind

GREETED = Kind("greeted", bool)


def hello() -> Screen:
    return Screen(
        lines(
            tr("### Hello! I'm Dreamtable."),
            str(OFFER),
            tr("-# `/help` has more. Admins: `/server` holds the defaults, and tests a channel."),
        ),
        [
            Button(tr("Try a practice duel"), PRACTICE(), Style.PRIMARY),
            Button(tr("Try a Dreamchaser scene"), PRACTICE_SCENE()),
            Button(tr("Learn Dreamchaser"), GUIDE("chaser", 0)),
            Button(tr("Dice and cards"), GUIDE("dice", 0)),
        ],
    )


async def greet(bot: Bot, guild: discord.Guild) -> None:
    channels = (channel for channel in (guild.system_channel, *guild.text_channels) if channel)
    channel = next((c for c in channels if c.permissions_for(guild.me).send_messages), None)
    if channel is None or await bot.store.shelf.get(GREETED, guild.id):
        return
    await bot.store.shelf.put(GREETED, guild.id, True)
    with speaking(guild.preferred_locale.value):
        payload = await payload_of(hello(), pictures=False)
    with suppress(*UNDELIVERED):
        await discord_api.send(bot, channel.id, payload, f"hello{guild.id}")


async def setup(bot: Bot) -> None:
    async def on_guild_join(guild: discord.Guild) -> None:
        await greet(bot, guild)

    bot.add_listener(on_guild_join)
