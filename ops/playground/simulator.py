"""The only file that touches simcord's insides."""

from typing import Any

import discord
import simcord

Json = dict[str, Any]

GLANCE = 0.002  # seconds between looks at whether the bot has finished


class Simulator(simcord.Env):
    async def _settle_internal(self, **options: Any) -> None:
        # simcord notices at once that a task has ended, but only at its next look that one has
        # gone to sleep. Its own 50 ms between looks would be most of a play test's time.
        await super()._settle_internal(**options | {"idle": GLANCE})


def commands_known(bot: discord.Client) -> list[Json]:
    """The commands that this bot's simulated Discord has, as the bot would send them."""
    http: Any = bot.http
    added = ("id", "application_id")
    known = http.backend.commands[None].values()
    return [{key: value for key, value in one.items() if key not in added} for one in known]


def learn_commands(bot: discord.Client, commands: list[Json]) -> None:
    """Give this bot's simulated Discord its commands, with no request."""
    http: Any = bot.http
    http.backend.register_commands(None, commands)
