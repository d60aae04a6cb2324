"""Release 1.1.0 named a duel's thread after its Alters, where erasing could not reach them."""

import re

import discord

from cogs.kit import Bot
from engine.language import day, speaking
from engine.skate.rules import SKATE
from engine.words import NOBODY

_NAMES_ALTERS = re.compile(r"Dream Skate\s?: ")  # in each of that release's languages


async def take_names_off(bot: Bot, game_id: int) -> None:
    """Once a player has erased their data. A title that the server chose itself is left alone."""
    game = await bot.store.load(SKATE, game_id)
    duel = game.state
    if duel.thread in (0, game.place.channel_id) or all(a.player >= NOBODY for a in duel.alters):
        return
    thread = await bot.fetch_channel(duel.thread)
    if isinstance(thread, discord.Thread) and _NAMES_ALTERS.match(thread.name):
        with speaking(game.language):
            name = f"{SKATE.name} · {day(discord.utils.snowflake_time(thread.id).timestamp())}"
        await thread.edit(name=name, archived=False)  # Discord won't rename an archived thread.
