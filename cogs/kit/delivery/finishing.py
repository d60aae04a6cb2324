"""What goes with a post's message once it is there: its reactions, its pin, and its scrolling."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

import discord
from cachetools import LRUCache

from cogs.kit import discord_api
from cogs.kit.delivery import access, errors
from cogs.kit.delivery.games import Reaction
from cogs.kit.delivery.members import Access
from cogs.kit.ui.screen import Screen
from engine.refusal import Refusal
from engine.store import Place, Receipt, StoredPost, Unsaved
from engine.store.records import PostState

if TYPE_CHECKING:
    from cogs.kit.bot import Bot

log = logging.getLogger(__name__)

EXTRA_TRIES = 0, 0.5, 2  # Seconds to wait before each try of a reaction or a pin.
FAR = 8  # After this many later messages of the bot's, a message has scrolled far away.
OLD = 12 * 3600  # After this many seconds, one later message is enough.


class Scrolling:
    """How far a message has scrolled. The bot reads no channel, so it counts its own messages."""

    def __init__(self) -> None:
        self._latest_in_channel: LRUCache[int, tuple[int, ...]] = LRUCache(5000)

    def sent(self, channel_id: int, message_id: int) -> None:
        latest = {*self._latest_in_channel.get(channel_id, ()), message_id}
        self._latest_in_channel[channel_id] = tuple(sorted(latest)[-FAR:])

    def is_far(self, channel_id: int, message_id: int) -> bool:
        later = [one for one in self._latest_in_channel.get(channel_id, ()) if one > message_id]
        milliseconds = (max(later, default=0) - message_id) >> 22  # An id starts with its time.
        return len(later) == FAR or milliseconds > 1000 * OLD


async def finish_message(
    bot: "Bot", stored: StoredPost, screen: Screen, channel_id: int, message_id: int
) -> Receipt:
    """Finish a message that now shows `screen`: add its reactions, play its move, and pin it."""
    message = discord_api.message_at(bot, channel_id, message_id)
    is_new = message_id != stored.message_id
    if is_new and not stored.recipient:
        bot.scrolling.sent(channel_id, message_id)

    move = screen.on_shown
    if screen.reactions:
        bot.watched[message_id] = stored
        can_react = access.may(bot, stored, channel_id, "add_reactions", "read_message_history")
        for emoji in screen.reactions if is_new else ():
            react = partial(message.add_reaction, emoji)
            can_react = can_react and await _try_extra(bot, channel_id, react)
        if not can_react:
            move = screen.on_no_reactions or move
    else:
        bot.watched.pop(message_id, None)

    state = PostState.SHOWN
    if move is not None:
        try:
            await bot.play(bot.games[stored.kind].rules, stored.game_id, move)
        except Unsaved:
            state = PostState.OWED  # The next delivery plays the move again.
        except Refusal:
            pass  # It has been played already, or the game has moved on.

    pins, unpins = is_new and screen.pin is True, not is_new and screen.pin is False
    if (pins or unpins) and access.may(bot, stored, channel_id, "pin_messages"):
        await _try_extra(bot, channel_id, message.pin if pins else message.unpin)
    return Receipt(stored, channel_id, message_id, state, watched=bool(screen.reactions))


async def hear_reaction(bot: "Bot", event: discord.RawReactionActionEvent) -> None:
    """Play the move that a reaction on a watched post means."""
    # A reaction carries no time of its own, so its move must be queued at once. What
    # `_may_vote` reads is in memory, since the vote has just been opened there.
    stored = bot.watched.get(event.message_id)
    if stored is None or bot.stopped or bot.user is None or event.user_id == bot.user.id:
        return
    referee = bot.games[stored.kind]
    emoji = str(event.emoji).removesuffix("\N{VARIATION SELECTOR-16}")
    reaction = Reaction(stored.key, emoji, event.event_type == "REACTION_ADD", event.burst)
    if referee.reacted and (move := referee.reacted(reaction)) is not None:
        with suppress(Refusal):  # There is no private way to answer a reaction.
            if await _may_vote(bot, stored, event):
                await bot.play(
                    referee.rules, stored.game_id, move, actor=event.user_id, vouched=True
                )


async def _may_vote(bot: "Bot", stored: StoredPost, event: discord.RawReactionActionEvent) -> bool:
    """Anyone who can read may click a reaction that is there. Only an added one has its member."""
    if event.member:
        bot.members.note(event.member)
    place = Place(stored.guild_id, event.channel_id)
    if await bot.members.access(event.user_id, place) is not Access.POST:
        return False
    return bool(await bot.members.access(event.user_id, place._replace(channel_id=stored.home_id)))


async def _try_extra(bot: "Bot", channel_id: int, call: Callable[[], Awaitable[None]]) -> bool:
    """A reaction or a pin gets a few tries. The game goes on without it."""
    for wait in EXTRA_TRIES:
        await asyncio.sleep(wait)
        try:
            await call()
            return True
        except discord_api.UNDELIVERED as error:
            log.info("A reaction or a pin failed: %s", error)
            if getattr(error, "code", 0) == errors.MISSING_ACCESS:
                bot.tokens.refused(channel_id)
            if not errors.is_passing(error):
                break
    return False
