"""Dice for any game: `/roll`, `/saved`, `/odds` and `/luck`."""

from typing import Any

from discord import app_commands

from cogs.dice.ledger import Ledger
from cogs.dice.luck import luck_command
from cogs.dice.odds import odds_group
from cogs.dice.rolling import roll
from cogs.dice.saved import saved_group
from cogs.kit import Bot

COMMANDS: tuple[app_commands.Command[Any, ..., None] | app_commands.Group, ...] = (
    roll,
    saved_group,
    odds_group,
    luck_command,
)


async def setup(bot: Bot) -> None:
    await bot.add_cog(Ledger(bot))
    for command in COMMANDS:
        # None of these needs the bot to be in the server, so they go wherever their user goes.
        command.allowed_installs = app_commands.AppInstallationType(guild=True, user=True)
        command.allowed_contexts = app_commands.AppCommandContext(
            guild=True, dm_channel=True, private_channel=True
        )
        bot.tree.add_command(command)
