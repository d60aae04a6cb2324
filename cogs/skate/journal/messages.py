"""Writing by DM: each message, edit and deletion, as it comes or once the bot is back.

The other Alter must read only words that their author saw in this duel's entry, and did not take
back. So a DM joins a draft unasked only if it could belong nowhere else.
"""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime
from weakref import WeakValueDictionary

import discord
from cachetools import LRUCache
from discord.ext import commands
from msgspec.structs import replace

from cogs.kit import Bot, Button, Screen, Tap, languages
from cogs.kit.delivery.absence import mark_away
from cogs.kit.delivery.clock import now
from cogs.kit.delivery.dms import DM_CHANNEL
from cogs.kit.delivery.errors import is_passing
from cogs.kit.delivery.members import Access
from cogs.kit.delivery.posts import send_dm
from cogs.kit.discord_api import UNDELIVERED
from cogs.kit.text import lines, safe, tr
from cogs.skate.common import routes
from cogs.skate.journal import inbox, places, placing
from cogs.skate.journal.places import Desk
from engine.language import speaking
from engine.notices import HOUR
from engine.refusal import Refusal
from engine.skate.model import moves
from engine.skate.model.state import Duel
from engine.skate.model.views import end_key, turn_key
from engine.skate.rules import SKATE
from engine.store import Game, Origin, Unsaved

log = logging.getLogger(__name__)

EXPLAIN_EVERY = 10  # seconds between two replies to somebody who has no duel
MOST_ASKED = 10  # DMs in one question, which were all written within an hour


class Messages(commands.Cog):
    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._explained_at: LRUCache[int, float] = LRUCache(1000)
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        # A deletion names only its channel, so this gives the person of each DM channel.
        self._writers: dict[int, int] = {}
        # Those whose DMs have not been read since the bot was away, each with their channel.
        self._unread: dict[int, int] = {}
        self._listing = asyncio.Lock()  # It is held while `_unread` is being filled.

    @commands.Cog.listener()
    async def on_shard_connect(self, shard_id: int) -> None:
        """DMs come to shard 0. Unlike a resume, a new connection replays none that were missed."""
        if shard_id != 0:
            return
        self._bot.wait_for_this_task()
        async with self._listing:
            await self._list_unread()
        for user in list(self._unread):  # One at a time leaves most of the rate limit to play.
            if not self._bot.stopped:
                await self.catch_up(user)

    @commands.Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        if not self._is_for_us(message):
            return
        bot, user = self._bot, message.author.id
        try:
            async with self._serving(user):
                if message.id > (await inbox.inbox_of(bot, user)).heard:
                    await self._hear(message)
        except Unsaved as unsaved:  # `send_dm` needs the database, so answer in the DM itself.
            with speaking(await languages.of_person(bot.store, user)), suppress(*UNDELIVERED):
                await message.channel.send(lines(tr("**That isn't in your entry.**"), str(unsaved)))

    @commands.Cog.listener()
    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        message = event.message
        if self._is_for_us(message) and message.edited_at:  # A link's preview is an update too.
            await self._changed(message.author.id, event.channel_id, message.id, message)

    @commands.Cog.listener()
    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        await self._wait_for_listing()
        if (user := self._writers.get(event.channel_id)) and not self._bot.stopped:
            await self._changed(user, event.channel_id, event.message_id, None)

    async def _changed(
        self, user: int, channel_id: int, message_id: int, message: discord.Message | None
    ) -> None:
        try:
            async with self._serving(user):
                await self._follow(user, message_id, message)
        except Unsaved:  # Their history is now read before their entry can be handed over.
            self._unread[user] = channel_id

    async def catch_up(self, user: int) -> bool:
        """Whether every DM, edit and deletion of this person's has now been heard."""
        await self._wait_for_listing()
        if user in self._unread or user in self._locks:
            with suppress(Unsaved):
                async with self._serving(user):
                    pass
        return user not in self._unread

    async def _wait_for_listing(self) -> None:
        async with self._listing:
            pass

    def _is_for_us(self, message: discord.Message) -> bool:
        return not (message.guild or message.author.bot or message.is_system() or self._bot.stopped)

    @asynccontextmanager
    async def _serving(self, user: int) -> AsyncIterator[None]:
        """Serve one thing of a person's at a time, in their language, and what was missed first."""
        self._bot.wait_for_this_task()
        async with self._locks.setdefault(user, asyncio.Lock()):
            await self._wait_for_listing()
            with speaking(await languages.of_person(self._bot.store, user)):
                if user in self._unread:
                    await self._read_history(user)
                yield

    async def _list_unread(self) -> None:
        store = self._bot.store
        if not store.delivers_for(0):
            return
        catching_up: list[tuple[float, int, int]] = []
        with suppress(Refusal):
            async for duels in store.unfinished(
                SKATE, or_ended_since=now() - places.EPILOGUE_WITHIN
            ):
                alters = [alter for duel in duels if duel.state.step for alter in duel.state.alters]
                # Reads that start together share one statement.
                reads = (store.shelf.get(DM_CHANNEL, alter.player) for alter in alters)
                for alter, channel_id in zip(alters, await asyncio.gather(*reads), strict=True):
                    if channel_id:
                        self._writers[channel_id] = alter.player
                        drawn_at = alter.lucidity.drawn_at if alter.lucidity else 0
                        catching_up.append((drawn_at, alter.player, channel_id))
        # Whoever drew last is the likeliest to have written, so they are heard first.
        self._unread |= {user: channel for _, user, channel in sorted(catching_up, reverse=True)}

    async def _read_history(self, user: int) -> None:
        known = await inbox.inbox_of(self._bot, user)
        desks = await places.every_desk(self._bot, user)
        turns = [desk.turn for desk in desks if desk.turn]
        drafted = {one.message for turn in turns for one in turn.draft.passages if one.message}
        duels = {desk.game.id for desk in desks}
        used = drafted | {one for one, where in known.placed.items() if where.game_id in duels}
        # Release 1.1.0 kept no record of which DMs it had answered.
        since = known.heard or min(
            [await self._start_of(desk) for desk in desks], default=_id_at(now())
        )
        try:
            there = await inbox.written_since(self._bot, self._unread[user], min([*used, since]))
        except UNDELIVERED as error:
            log.info("A DM's history could not be read: %s", error)
            if not is_passing(error):
                del self._unread[user]
            return
        for one in sorted(used):
            if one not in there or there[one].edited_at:
                await self._follow(user, one, there.get(one))
        for message in there.values():
            is_answered = message.id in (*drafted, *known.placed, *known.waiting)
            if message.id > since and not is_answered:
                await self._hear(message, missed=True)
        del self._unread[user]
        if (last := max([*there, since])) > known.heard:
            await self.note_heard(user, last)

    async def _start_of(self, desk: Desk) -> int:
        """The id after which a DM may be part of this Alter's entry."""
        if desk.turn and desk.turn.drawn_at:
            return _id_at(desk.turn.drawn_at)
        # No draw gives a time. The duel's latest message is below every DM that it has taken.
        key = (end_key if desk.game.state.ending else turn_key)(desk.game.state, desk.seat)
        post = await self._bot.store.outbox.stored(desk.game.id, key)
        return (post and post.message_id) or _id_at(now())

    async def note_heard(self, user: int, last: int) -> None:
        """Record that no DM up to this id needs an answer, unless some may still be unread."""
        if user not in self._unread:
            with suppress(Unsaved):  # At worst, a DM is answered again after a restart.
                await inbox.note(
                    self._bot, user, lambda old: replace(old, heard=max(old.heard, last))
                )

    async def _hear(self, message: discord.Message, *, missed: bool = False) -> None:
        bot, user = self._bot, message.author.id
        try:
            if not (desks := await places.desks_of(bot, user)):
                if now() >= self._explained_at.get(user, 0) + EXPLAIN_EVERY:
                    self._explained_at[user] = now()
                    await send_dm(bot, user, places.why_unused(desks))
                if (await inbox.inbox_of(bot, user)).heard:  # Nothing is stored for a non-player.
                    await self.note_heard(user, message.id)
                return
            self._writers[message.channel.id] = user
            if not (text := await inbox.words_of(message)):
                raise Refusal("A journal takes only words: a message, or a .txt file.")
            is_early = missed and message.id < await self._start_of(desks[0])
            if len(desks) == 1 and desks[0].is_writing and not is_early:
                await placing.add_to_draft(bot, desks[0], message, text)
            else:
                await self._ask(desks, message, text)
        except Unsaved:
            raise
        except Refusal as refusal:
            await self._say(user, tr("**That isn't in your entry.**"), safe(str(refusal)))
        else:
            if inbox.has_more_than_words(message):
                left_out = tr("A journal takes only words, so the picture or file is left out.")
                await self._say(user, left_out)
        await self.note_heard(user, message.id)

    async def _ask(self, desks: list[Desk], message: discord.Message, text: str) -> None:
        """One question covers the DMs that still wait, so that they stay in the order written."""
        bot, user, texts = self._bot, message.author.id, {message.id: text}
        waiting = (await inbox.inbox_of(bot, user)).waiting[1 - MOST_ASKED :]
        an_hour_before = _id_at(message.created_at.timestamp() - HOUR)
        if recent := [one for one in waiting if one > an_hour_before]:
            earlier = await placing.waiting(bot, user, message.channel.id, recent[0], recent[-1])
            texts = {one.id: words for one, words in earlier} | texts
        if question := places.question(desks, texts):
            await inbox.note(bot, user, lambda known: known.asking(message.id))
        await send_dm(bot, user, question or places.why_unused(desks))

    async def _follow(self, user: int, message_id: int, message: discord.Message | None) -> None:
        """Follow an edit, or with no `message` a deletion, or say that it came too late."""
        bot, known = self._bot, await inbox.inbox_of(self._bot, user)
        placed = known.placed.get(message_id)
        followed = False
        for desk in await places.every_desk(bot, user):
            if desk.turn and desk.turn.draft.has(message_id):
                followed = await self._change_draft(user, desk, message_id, message)
        if placed is None:
            return
        if message is None:
            await inbox.note(bot, user, lambda known: known.without(message_id))
        elif followed or inbox.edited_at(message) > placed.edited_at:
            await inbox.note(
                bot,
                user,
                lambda old: old.placing(message, placed.game_id, placed.step, placed.seat),
            )
        else:
            return
        if not followed:
            await send_dm(bot, user, _too_late(placed))

    async def _change_draft(
        self, user: int, desk: Desk, message_id: int, message: discord.Message | None
    ) -> bool:
        """An edit that can't be followed takes the old words out, as their author replaced them."""
        game, step, why = desk.game, desk.game.state.step, None
        try:
            if message and (text := await inbox.words_of(message)):
                edit = moves.by_seat(desk.named, moves.WritePassage(step, message_id, text))
                await self._bot.play(SKATE, game.id, edit, actor=user)
                return True
        except Refusal as refusal:
            why = safe(str(refusal))
        try:
            # `Bot.play` refuses somebody who may not post, but anyone may take their words back.
            out = moves.by_seat(desk.named, moves.TakeOut(step, message_id))
            await self._bot.store.play(SKATE, game.id, out, Origin(now(), user))
        except Refusal:
            return False
        self._bot.send_owed(game.id)
        if why:
            await self._say(user, tr("**The message that you edited has left your entry.**"), why)
        return True

    async def _say(self, user: int, *text: str) -> None:
        await send_dm(self._bot, user, Screen(lines(*text)))


async def hear_from_now_on(tap: Tap, game_id: int) -> None:
    """Call it when someone takes a seat, so that catching up ignores their earlier DMs.

    If they are in another duel, those DMs may be part of it, and may not have been read yet.
    """
    recent = await places.recent_duels(tap.bot, tap.user_id)
    if all(one.id == game_id or one.standing.invitation for one in recent):
        await _messages(tap).note_heard(tap.user_id, tap.interaction.id)


async def load_caught_up(tap: Tap, game_id: int) -> Game[Duel]:
    """Load the duel, before a move that could hand an entry over.

    Its author may have taken a DM back while the bot was away, or have been banned since sealing.
    """
    game, may_have_moved = await tap.load(SKATE, game_id), False
    for alter in game.state.alters:
        has_dms = alter.lucidity and any(one.message for one in alter.lucidity.draft.passages)
        if has_dms:
            may_have_moved = True
            if not await _messages(tap).catch_up(alter.player):
                raise Refusal("I'm still catching up after a break. Please try again in a moment.")
        is_theirs = alter.sealed and alter.player != tap.user_id
        if is_theirs and await tap.bot.members.access_to(alter.player, game) < Access.POST:
            may_have_moved = True
            await mark_away(tap.bot, game, alter.player)
    return await tap.load(SKATE, game_id) if may_have_moved else game


def _messages(tap: Tap) -> Messages:
    messages = tap.bot.get_cog(Messages.__name__)
    assert isinstance(messages, Messages)
    return messages


def _too_late(placed: inbox.Placed) -> Screen:
    game_id, step, seat = placed.game_id, placed.step, placed.seat
    text = lines(
        tr("**That change came too late.**"),
        tr("What you wrote no longer follows that message, but you can edit it here."),
    )
    route = (
        routes.EPILOGUE(game_id, seat=seat)
        if step is None
        else routes.WRITE(game_id, step, seat=seat)
    )
    return Screen(text, [Button(tr("Edit"), route)])


def _id_at(moment: float) -> int:
    return discord.utils.time_snowflake(datetime.fromtimestamp(moment, UTC))
