"""The bot as a handler sees it, in `tap.bot`: its settings, its parts and its short memory."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any

import discord
from cachetools import LRUCache
from discord import app_commands
from discord.ext import commands

from cogs.kit.delivery.client import Client
from cogs.kit.delivery.clock import Clock
from cogs.kit.delivery.sender import Sender
from cogs.kit.interactions.forms import Forms
from cogs.kit.interactions.queue import Queue
from engine.store import Store


class BaseBot(Client):
    def __init__(
        self,
        store: Store,
        features: Sequence[str],
        *,
        pictures: bool = True,
        command_limit: int = 30,
        privacy_url: str = "",
        erase_after_days: int = 30,
        **options: Any,
    ) -> None:
        """Each of `features` names a module with an `async def setup(bot)`."""
        super().__init__(
            store,
            pictures=pictures,
            command_prefix=commands.when_mentioned,
            help_command=None,
            intents=discord.Intents(guilds=True, guild_reactions=True, dm_messages=True),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_installs=app_commands.AppInstallationType(guild=True),
            allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True),
            max_messages=None,
            **options,
        )
        self.features = features
        self.command_limit = command_limit
        self.privacy_url = privacy_url
        self.erase_after_days = erase_after_days
        self.on_stop: list[Callable[[], Awaitable[None]]] = []  # run while the store is open
        # Each stores what it holds in memory about a person, before `/mydata` reads or erases.
        self.on_mydata: list[Callable[[int], Awaitable[object]]] = []
        self.sender = Sender(self)
        self.clock = Clock(self, lambda game_id: self.queue.let_in(game_id))
        self.queue: Queue = Queue(self.clock.is_busy)
        self.command_times: LRUCache[int, list[float]] = LRUCache(5000)
        self.forms = Forms()

    def send_owed(self, game_id: int) -> None:
        self.sender.wake(game_id)

    def is_behind(self) -> bool:
        return self.queue.is_behind()
