"""What Discord and a server's moderators let a person do in a place. docs/moderation.md has more.

No event tells the bot that somebody has left or lost a role. An interaction in a server carries
its member. Anyone else is looked up, and either answer is trusted for `TRUSTED_FOR`.
"""

import asyncio
import time
from collections.abc import Iterable
from contextlib import suppress
from enum import IntEnum
from typing import Any

import discord
from cachetools import LRUCache, TTLCache

from cogs.kit.consent import barred_in
from cogs.kit.delivery.errors import UNKNOWN_MEMBER, is_passing
from cogs.kit.discord_api import UNDELIVERED
from engine.language import Phrase
from engine.refusal import Refusal
from engine.store import Game, Listing, Place, Store, Unsaved

TRUSTED_FOR = 15 * 60  # seconds
REMEMBERED = 50_000

READ_ONLY = Phrase("You can't send messages in that channel just now, so I can't do that for you.")
SHUT_OUT = Phrase("That game is in a channel that you can't see.")
NO_ANSWER = Phrase("Discord didn't tell me who may do that. Please try again.")
BARRED = Phrase(
    "This server's moderators have barred you from using me here. "
    "/settings and /mydata still work in a DM with me."
)

_Located = tuple[discord.abc.GuildChannel | None, discord.Thread | None]


class Access(IntEnum):
    NONE = 0  # They are banned, barred, gone or shut out.
    READ = 1  # They are timed out, or the channel is read-only for them.
    POST = 2


class Unchecked(Unsaved):
    """Discord didn't answer a look-up. Like an outage of the database, it passes."""

    def __init__(self) -> None:
        Refusal.__init__(self, NO_ANSWER)


def access_in(interaction: discord.Interaction) -> Access:
    """What this person may do where they are, as Discord itself has worked it out."""
    if not isinstance(member := interaction.user, discord.Member):
        return Access.POST
    in_thread = isinstance(interaction.channel, discord.Thread)
    return max(Access.READ, _access(member, interaction.permissions, in_thread))


class Members:
    def __init__(self, bot: discord.Client, store: Store) -> None:
        self._bot = bot
        self._store = store
        # The key is a server and a person. None means that they aren't in it.
        self._members: TTLCache[tuple[int, int], discord.Member | None] = _trusted()
        self._in_thread: TTLCache[tuple[int, int], bool | None] = _trusted()
        self._lost: TTLCache[int, bool] = _trusted()  # These are deleted, or closed to the bot.
        # discord.py forgets a thread once it is archived.
        self._threads: LRUCache[int, discord.Thread] = LRUCache(REMEMBERED // 10)
        # Where in a game each person last moved. It may be a thread of a read-only channel.
        self.last_moved: LRUCache[tuple[int, int], Place] = LRUCache(REMEMBERED)

    def hear(self, interaction: discord.Interaction) -> None:
        if isinstance(channel := interaction.channel, discord.Thread):
            self._threads[channel.id] = channel
            if channel.is_private():
                self._in_thread[channel.id, interaction.user.id] = True
        if isinstance(interaction.user, discord.Member):
            self.note(interaction.user)

    def note(self, member: discord.Member) -> None:
        self._members[member.guild.id, member.id] = member

    async def access(self, user: int, place: Place, *, seated: bool = True) -> Access:
        """What they may do there now.

        Discord can't say who saw a deleted channel, or who is in a thread that the bot isn't in.
        Those who are `seated` in a game there keep it, so that it can end. Others don't get it.
        """
        guild = self._bot.get_guild(place.guild_id)
        if user in await barred_in(self._store, place.guild_id):
            return Access.NONE
        if guild is None:  # It is a DM, or a server that can no longer be asked.
            return Access.POST if seated else Access.NONE
        if (member := await self._member(guild, user)) is None:
            return Access.NONE
        channel, thread = await self._locate(guild, place.channel_id)
        if channel is None:
            most = Access.READ if member.is_timed_out() else Access.POST
            return most if seated else Access.NONE
        granted = channel.permissions_for(member)
        if granted.view_channel and thread and thread.is_private() and not granted.manage_threads:
            is_in = await self._is_in(thread, user)
            if not (seated if is_in is None else is_in):
                return Access.NONE
        in_thread = thread is not None or isinstance(channel, discord.ForumChannel)
        return _access(member, granted, in_thread)

    async def access_to(self, user: int, game: Game[Any] | Listing) -> Access:
        """A game is read by those who see its own channel. They may post in any of its channels."""
        standing, home = game.standing, game.place
        seated = user in standing.seated + standing.away
        if (at_home := await self.access(user, home, seated=seated)) is not Access.READ:
            return at_home
        linked = [Place(home.guild_id, channel_id) for channel_id in standing.channels]
        for place in filter(None, (self.last_moved.get((game.id, user)), *linked)):
            if await self.access(user, place, seated=False) is Access.POST:
                return Access.POST
        return Access.READ

    async def moderates(self, user: int, place: Place) -> bool:
        """Whether they may manage the server, or the messages, in a place that they can see.

        With no channel it asks about the whole server.
        """
        guild = self._bot.get_guild(place.guild_id)
        if guild is None or (member := await self._member(guild, user)) is None:
            return False
        granted = member.guild_permissions
        if granted.administrator or not place.channel_id:
            return granted.manage_guild or granted.manage_messages
        channel, _ = await self._locate(guild, place.channel_id)
        if channel is None:  # Someone must be able to end the games of a deleted channel.
            return granted.manage_guild
        manages = granted.manage_guild or channel.permissions_for(member).manage_messages
        return manages and bool(await self.access(user, place, seated=False))

    async def who_sees(self, users: Iterable[int], place: Place) -> set[int]:
        """Each of them that wasn't seen lately costs a limited call."""
        people = list(users)
        found = await asyncio.gather(*(self.access(user, place) for user in people))
        return {user for user, access in zip(people, found, strict=True) if access}

    def everyone_sees(self, place: Place) -> bool:
        """Whether no role or member of the server is kept out of this place."""
        if (sight := self._sight(place)) is None:
            return False
        guild = self._bot.get_guild(place.guild_id)
        by_default = guild is not None and guild.default_role.permissions.view_channel
        return all(sight.values()) and sight.get(place.guild_id, by_default)

    def is_hidden_from(self, place: Place, home: Place) -> bool:
        """Whether someone who can see `home` may be unable to see `place`. It makes no call."""
        if place.channel_id == home.channel_id or not place.guild_id:
            return False
        if place.parent_id == home.channel_id:
            return self._is_private(place)
        if self.everyone_sees(place):
            return False
        here, there = self._sight(place), self._sight(home._replace(parent_id=0), of_parent=True)
        if here is None or there is None:
            return True
        # It is as open if it keeps out nobody else, and lets in all whom `home` lets in.
        keeps_out = any(not sees and there.get(who) is not False for who, sees in here.items())
        return keeps_out or any(sees and not here.get(who) for who, sees in there.items())

    def _is_private(self, place: Place) -> bool:
        return (thread := self._known_thread(place)) is not None and thread.is_private()

    def _sight(self, place: Place, *, of_parent: bool = False) -> dict[int, bool] | None:
        """Each role or member that a channel lets in or keeps out. None if that isn't known."""
        guild, thread = self._bot.get_guild(place.guild_id), self._known_thread(place)
        channel_id = thread.parent_id if thread else place.parent_id or place.channel_id
        channel = guild.get_channel(channel_id) if guild else None
        if channel is None or (self._is_private(place) and not of_parent):
            return None
        views = {who.id: overwrite.view_channel for who, overwrite in channel.overwrites.items()}
        return {who: view for who, view in views.items() if view is not None}

    def _known_thread(self, place: Place) -> discord.Thread | None:
        guild = self._bot.get_guild(place.guild_id)
        return (guild and guild.get_thread(place.channel_id)) or self._threads.get(place.channel_id)

    async def _locate(self, guild: discord.Guild, channel_id: int) -> _Located:
        """The channel whose permissions hold there, and the thread, if it is one."""
        if channel := guild.get_channel(channel_id):
            return channel, None
        thread = self._known_thread(Place(guild.id, channel_id))
        if thread is None and channel_id not in self._lost:
            try:
                found = await guild.fetch_channel(channel_id)
            except (discord.NotFound, discord.Forbidden):
                found = None
            except UNDELIVERED as error:
                raise Unchecked from error
            if isinstance(found, discord.Thread):
                thread = self._threads[channel_id] = found
            else:
                self._lost[channel_id] = True
        return (guild.get_channel(thread.parent_id) if thread else None), thread

    async def _is_in(self, thread: discord.Thread, user: int) -> bool | None:
        """Whether they are in this private thread. None if the bot itself is kept out of it."""
        with suppress(KeyError):
            return self._in_thread[thread.id, user]
        # Discord tells a bot of the open private threads that it is in, and refuses it the others.
        if not thread.archived and thread.guild.get_thread(thread.id) is None:
            return None
        is_in: bool | None = True
        try:
            await thread.fetch_member(user)
        except discord.HTTPException as error:
            if is_passing(error):
                raise Unchecked from error
            is_in = False if error.code == UNKNOWN_MEMBER else None
        except UNDELIVERED as error:
            raise Unchecked from error
        return self._in_thread.setdefault((thread.id, user), is_in)

    async def _member(self, guild: discord.Guild, user: int) -> discord.Member | None:
        try:
            return self._members[guild.id, user]
        except KeyError:
            pass
        try:
            member = await guild.fetch_member(user)
        except discord.NotFound:
            member = None
        except UNDELIVERED as error:
            raise Unchecked from error
        # An interaction that came meanwhile is newer.
        return self._members.setdefault((guild.id, user), member)


def _access(member: discord.Member, granted: discord.Permissions, in_thread: bool) -> Access:
    if granted.administrator:
        return Access.POST
    if not granted.view_channel:
        return Access.NONE
    may_send = granted.send_messages_in_threads if in_thread else granted.send_messages
    return Access.POST if may_send and not member.is_timed_out() else Access.READ


def _trusted() -> TTLCache[Any, Any]:
    # The lambda follows a simulated clock, which replaces `time.monotonic`.
    return TTLCache(REMEMBERED, TRUSTED_FOR, lambda: time.monotonic())
