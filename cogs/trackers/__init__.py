"""`/track`: a turn order and clocks, for any game."""

from discord import app_commands

from cogs.kit import Bot
from cogs.trackers import clocks, turns


async def setup(bot: Bot) -> None:
    bot.add_game(turns.REFEREE)
    bot.add_game(clocks.REFEREE)
    track = app_commands.Group(
        name="track", description="A turn order and clocks, for any game", guild_only=True
    )
    track.add_command(turns.turns)
    track.add_command(clocks.clock)
    bot.tree.add_command(track)
