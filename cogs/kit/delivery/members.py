"""What Discord and a server's moderators let a person do in a place. docs/access.md explains it.

No event tells the bot that somebody has left or lost a role. An interaction in a server carries
its member. Anyone else is looked up, and either answer is trusted for `TRUSTED_FOR`.
"""

import asyncio
import time
from collections.abc import Iterable
from enum import IntEnum
from typing import Any, NamedTuple

import discord
from cachetools import LRUCache, TTLCache

from cogs.kit.consent import barred_in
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
    "`/settings` and `/mydata` still work in a DM with me."
)


class Access(IntEnum):
    NONE = 0  # They are banned, barred, gone or shut out.
    READ = 1  # They are timed out, or the channel is read-only for them.
    POST = 2


class Unchecked(Unsaved):
    """Discord didn't answer a look-up. Like an outage of the database, it passes."""

    def __init__(self) -> None:
        Refusal.__init__(self, NO_ANSWER)


class _Thread(NamedTuple):
    parent_id: int  # It is 0 if the channel is deleted, or closed to the bot.
    is_private: bool = False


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
        # The lambda follows a simulated clock, which replaces `time.monotonic`.
        self._members = TTLCache[tuple[int, int], discord.Member | None](
            REMEMBERED, TRUSTED_FOR, lambda: time.monotonic()
        )
        # discord.py forgets a thread once it is archived.
        self._threads: LRUCache[int, _Thread] = LRUCache(REMEMBERED)
        # Where in a game each person last moved. It may be a thread of a read-only channel.
        self.last_moved: LRUCache[tuple[int, int], Place] = LRUCache(REMEMBERED)

    def hear(self, interaction: discord.Interaction) -> None:
        if isinstance(channel := interaction.channel, discord.Thread):
            self._threads[channel.id] = _Thread(channel.parent_id, channel.is_private())
        if isinstance(interaction.user, discord.Member):
            self.note(interaction.user)

    def note(self, member: discord.Member) -> None:
        self._members[member.guild.id, member.id] = member

    async def access(self, user: int, place: Place) -> Access:
        """What they may do there now. A private thread counts as its channel does."""
        guild = self._bot.get_guild(place.guild_id)
        if user in await barred_in(self._store, place.guild_id):
            return Access.NONE
        if guild is None:  # It is a DM, or a server that can no longer be asked.
            return Access.POST
        if (member := await self._member(guild, user)) is None:
            return Access.NONE
        thread = await self._thread(guild, place.channel_id)
        channel = guild.get_channel(thread.parent_id if thread else place.channel_id)
        if channel is None:  # Its games must still be able to end.
            return Access.READ if member.is_timed_out() else Access.POST
        in_thread = thread is not None or isinstance(channel, discord.ForumChannel)
        return _access(member, channel.permissions_for(member), in_thread)

    async def access_to(self, user: int, game: Game[Any] | Listing) -> Access:
        """A game is read by those who see its own channel. They may post in any of its channels."""
        home = game.place
        if (at_home := await self.access(user, home)) is Access.NONE:
            return at_home
        if user not in (*game.standing.players, *game.standing.waiting_for, *game.standing.away):
            guild = self._bot.get_guild(home.guild_id)
            thread = guild and await self._thread(guild, home.channel_id)
            if thread and (thread.is_private or not thread.parent_id):
                return Access.NONE
        others = [Place(home.guild_id, channel_id) for channel_id in game.standing.channels]
        for place in filter(None, (self.last_moved.get((game.id, user)), *others)):
            if at_home is Access.POST or await self.access(user, place) is Access.POST:
                return Access.POST
        return at_home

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
        thread = await self._thread(guild, place.channel_id)
        channel = guild.get_channel(thread.parent_id if thread else place.channel_id)
        if channel is None:  # Someone must be able to end the games of a deleted channel.
            return granted.manage_guild
        there = channel.permissions_for(member)
        sees = there.view_channel and (there.manage_threads or not (thread and thread.is_private))
        return sees and (granted.manage_guild or there.manage_messages)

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
        return (thread := self._known_thread(place)) is not None and thread.is_private

    def _sight(self, place: Place, *, of_parent: bool = False) -> dict[int, bool] | None:
        """Each role or member that a channel lets in or keeps out. None if that isn't known."""
        guild, thread = self._bot.get_guild(place.guild_id), self._known_thread(place)
        channel_id = thread.parent_id if thread else place.parent_id or place.channel_id
        channel = guild.get_channel(channel_id) if guild else None
        if channel is None or (self._is_private(place) and not of_parent):
            return None
        views = {who.id: overwrite.view_channel for who, overwrite in channel.overwrites.items()}
        return {who: view for who, view in views.items() if view is not None}

    def _known_thread(self, place: Place) -> _Thread | None:
        guild = self._bot.get_guild(place.guild_id)
        if guild and (thread := guild.get_thread(place.channel_id)):
            return _Thread(thread.parent_id, thread.is_private())
        return self._threads.get(place.channel_id)

    async def _thread(self, guild: discord.Guild, channel_id: int) -> _Thread | None:
        """None for a channel that is no thread."""
        if guild.get_channel(channel_id):
            return None
        if known := self._known_thread(Place(guild.id, channel_id)):
            return known
        try:
            found = await guild.fetch_channel(channel_id)
        except (discord.NotFound, discord.Forbidden):
            found = None
        except UNDELIVERED as error:
            raise Unchecked from error
        thread = _Thread(0)
        if isinstance(found, discord.Thread):
            thread = _Thread(found.parent_id, found.is_private())
        self._threads[channel_id] = thread
        return thread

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
