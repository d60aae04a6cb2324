"""A server's data goes some days after it removes the bot, unless it adds the bot again.

Its duels stay with their players. Each campaign's table is told in time to export it.
"""

import asyncio
import logging
from contextlib import suppress

import discord
from discord.ext import commands, tasks

from cogs.chaser.common.links import EXPORT
from cogs.kit import Bot, Button, Screen, Style, languages
from cogs.kit.delivery.clock import now
from cogs.kit.delivery.posts import send_dm
from cogs.kit.text import countdown, lines, safe, tr
from cogs.mydata import erase_person
from engine.chaser.rules import RULES as CHASER
from engine.language import speaking
from engine.notices import DAY
from engine.refusal import Refusal
from engine.skate.rules import SKATE
from engine.store import Kind, Listing, Unsaved, erasures, shard_of
from engine.store.people import servers
from engine.store.shelf import document_name
from engine.store.upkeep import ownership
from engine.words import NOBODY

log = logging.getLogger(__name__)

LEAST_NOTICE = 7  # days, unless `erase_after_days` is less

# Each holds the time of the removal that it is about, so that a later removal starts afresh.
FIRST_WARNING = Kind("removal-warning", tuple[float, float])  # A server's. Then comes its own time.
WARNED = Kind("removal-warned", float)  # A person's, for one campaign.


class Removals(commands.Cog):
    """Notes which servers have the bot. The daily check makes up for any event that was missed."""

    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._listed: set[int] = set()  # Discord has told us all the servers of these shards.
        self._one_at_a_time = asyncio.Lock()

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
            await servers.note(self._bot.store, [guild.id], removed_at := now())
            self._bot.spawn(self._see_off(guild.id, removed_at))

    @tasks.loop(seconds=DAY)
    async def daily(self) -> None:
        if self._listed:
            self._bot.spawn(self._check_servers())

    async def start(self) -> None:
        """Refuse another application's database, and erase whoever a restore has brought back."""
        bot, store = self._bot, self._bot.store
        await ownership.claim(store.database, store.shelf, bot.application_id or 0)
        try:
            for user in await erasures.to_repeat(store):
                await erase_person(bot, user)
        except Refusal as refusal:
            log.error("An erasure could not be repeated, until the next start: %s", refusal)
        else:
            await erasures.all_repeated(store)

    async def stop(self) -> None:
        self.daily.cancel()

    async def _check_servers(self) -> None:
        bot, store = self._bot, self._bot.store
        with suppress(Unsaved):
            known = await servers.removals(store)
            back = [g.id for g in bot.guilds if g.id not in known or known[g.id] is not None]
            gone = [server for server in known if known[server] is None and self._has_left(server)]
            await asyncio.gather(servers.note(store, back, None), servers.note(store, gone, now()))
            for server, removed_at in (await servers.removals(store)).items():
                if removed_at is not None:
                    await self._see_off(server, removed_at)

    async def _see_off(self, server: int, removed_at: float) -> None:
        """Erase the server if its time is up. Until then, warn whoever has yet to be reached."""
        store = self._bot.store
        with suppress(Unsaved):
            async with self._one_at_a_time:
                if not self._has_left(server):
                    return
                campaigns = await servers.games_in(store, server, CHASER.kind)
                erased_at = removed_at + self._bot.erase_after_days * DAY
                if campaigns:
                    erased_at = max(erased_at, await self._end_of_notice(server, removed_at))
                if erased_at <= now():
                    games = await servers.erase(store, server, spared=[SKATE.kind])
                    log.info("Erased server %d, which removed the bot: %d games", server, games)
                    return
                for campaign in campaigns:
                    for user in campaign.standing.players:
                        await self._warn(user, campaign, removed_at, erased_at)

    async def _end_of_notice(self, server: int, removed_at: float) -> float:
        """A server that left under an older release, or as the bot stopped, has had no warning."""
        first = await self._bot.store.shelf.get(FIRST_WARNING, server)
        if first is None or first[0] != removed_at:
            await self._bot.store.shelf.put(FIRST_WARNING, server, first := (removed_at, now()))
        return first[1] + min(LEAST_NOTICE, self._bot.erase_after_days) * DAY

    async def _warn(self, user: int, game: Listing, removed_at: float, erased_at: float) -> None:
        bot, name = self._bot, document_name(game.place.guild_id, game.id)
        if user <= NOBODY or await bot.store.shelf.get(WARNED, user, name) == removed_at:
            return
        if user in game.standing.away or not await bot.members.access_to(user, game):
            return
        with suppress(Refusal):
            view = CHASER.view((await bot.store.load(CHASER, game.id)).state, user)
            summary = bot.games[CHASER.kind].summary
            with speaking(await languages.of_person(bot.store, user)):
                screen = _warning(game, summary(view) if summary else "", erased_at)
                if await send_dm(bot, user, screen):
                    await bot.store.shelf.put(WARNED, user, removed_at, name)

    def _has_left(self, server: int) -> bool:
        # A server in an outage is still listed, as unavailable.
        shard = shard_of(server, self._bot.shard_count)
        return shard in self._listed and self._bot.get_guild(server) is None


def _warning(campaign: Listing, summary: str, erased_at: float) -> Screen:
    text = lines(
        tr(
            "**Export your Dreamchaser campaign.** Its server has removed me, so I will erase it "
            "{when}, unless I am added there again.",
            when=countdown(erased_at),
        ),
        safe(summary) or None,
        tr("`/chaser import` carries the campaign on elsewhere from the .json."),
        f"-# <#{campaign.place.channel_id}>",
    )
    return Screen(text, [Button(tr("The chronicle"), EXPORT(campaign.id, False), Style.PRIMARY)])


async def setup(bot: Bot) -> None:
    await bot.add_cog(removals := Removals(bot))
    removals.daily.start()
    bot.on_start.append(removals.start)
    bot.on_stop.append(removals.stop)
