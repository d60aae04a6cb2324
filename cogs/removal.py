"""A server's data goes some days after it removes the bot, unless it adds the bot again."""

import asyncio
import logging
from contextlib import suppress

import discord
from discord.ext import commands, tasks

from cogs.kit import Bot
from cogs.kit.delivery.clock import now
from engine.notices import DAY
from engine.store import Unsaved
from engine.store.people import servers

log = logging.getLogger(__name__)


class Removals(commands.Cog):
    """Notes which servers have the bot. The daily check makes up for any event that was missed."""

    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._listed: set[int] = set()  # Discord has told us all the servers of these shards.

    @commands.Cog.listener()
    async def on_shard_ready(self, shard: int) -> None:
        self._listed.add(shard)
        self._bot.spawn(self._check_servers())

    @commands.Cog.listener("on_guild_available")
    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        if guild.shard_id in self._listed:  # Until then, `_check_servers` notes them all at once.
            with suppress(Unsaved):
                await servers.note(self._bot.store, [guild.id], None)

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        with suppress(Unsaved):
            await servers.note(self._bot.store, [guild.id], now())

    @tasks.loop(seconds=DAY)
    async def daily(self) -> None:
        if self._listed:
            self._bot.spawn(self._check_servers())

    async def stop(self) -> None:
        self.daily.cancel()

    async def _check_servers(self) -> None:
        bot, store = self._bot, self._bot.store
        with suppress(Unsaved):
            known = await servers.removals(store)
            back = [g.id for g in bot.guilds if g.id not in known or known[g.id] is not None]
            gone = [server for server in known if known[server] is None and self._has_left(server)]
            await asyncio.gather(servers.note(store, back, None), servers.note(store, gone, now()))
            last_kept = now() - bot.erase_after_days * DAY
            for server, removed_at in known.items():
                if removed_at is not None and removed_at <= last_kept and self._has_left(server):
                    games = await servers.erase(store, server)
                    log.info("Erased server %d, which removed the bot: %d games", server, games)

    def _has_left(self, server: int) -> bool:
        # A server in an outage is still listed, as unavailable.
        shard = (server >> 22) % (self._bot.shard_count or 1)
        return shard in self._listed and self._bot.get_guild(server) is None


async def setup(bot: Bot) -> None:
    await bot.add_cog(removals := Removals(bot))
    removals.daily.start()
    bot.on_stop.append(removals.stop)
