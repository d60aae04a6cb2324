"""The routes by which a post can reach Discord, in the order in which they are tried.

A route gives a receipt, or None if it doesn't apply. Discord's errors are left to `posts.py`.
"""

import asyncio
import hashlib
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import discord
from msgspec.structs import replace

from cogs.kit import discord_api
from cogs.kit.delivery import errors
from cogs.kit.delivery.clock import now
from cogs.kit.text import tr
from cogs.kit.ui.layout import walk
from cogs.kit.ui.payloads import Json, Payload
from cogs.kit.ui.screen import Screen
from engine.store import Receipt, StoredPost
from engine.store.play.outbox import REPLY_WINDOW
from engine.store.records import PostState

if TYPE_CHECKING:
    from cogs.kit.bot import Bot


@dataclass
class Attempt:
    """One delivery of a post. Each refusal by Discord changes one of its flags."""

    bot: "Bot"
    stored: StoredPost
    screen: Screen
    pictures: bool = False
    uploads: bool = False
    barred: bool = False  # The bot may not post in the channel, so only a token can reach it.
    as_layout: bool = False  # The message has been a layout, so an edit must be one too.
    withheld: bool = False  # AutoMod blocked the text, so only the controls go.
    looked_for_reply: bool = False

    @property
    def channel_id(self) -> int:
        """It is 0 only for a DM that has never been sent."""
        return self.stored.channel_id or 0

    async def as_edit(self) -> Payload:
        return await self._payload(layout=self.screen.is_layout or self.as_layout)

    async def as_new_message(self) -> Payload:
        # A layout's notification has no text, so a message that notifies starts out classic.
        notifies = self.screen.ping or self.stored.recipient
        return await self._payload(layout=self.screen.is_layout and not notifies)

    async def _payload(self, *, layout: bool) -> Payload:
        guild_id = self.stored.guild_id
        payload = await self.bot.payload(
            self.screen, guild_id, pictures=self.pictures, attach=self.uploads, layout=layout
        )
        if not self.withheld:
            return payload
        notes = iter([tr("🚫 This server's AutoMod blocked this message's text.")])
        return replace(payload.reworded(lambda _: next(notes, "…")), ping=(), rest=())


async def take_down_if_far(attempt: Attempt) -> Receipt | None:
    """Delete a message that has scrolled away, so that the post is sent again lower down."""
    bot, screen, message_id = attempt.bot, attempt.screen, attempt.stored.message_id
    if message_id is None or attempt.barred:
        return None
    is_far = screen.follows and bot.scrolling.is_far(attempt.channel_id, message_id)
    if not is_far and message_id >= screen.below:
        return None
    await discord_api.message_at(bot, attempt.channel_id, message_id).delete()
    return Receipt(attempt.stored, attempt.channel_id, None, PostState.OWED)


async def find_reply(attempt: Attempt) -> Receipt | None:
    """The post may have gone out as a reply, from another process or just before a crash."""
    bot, stored = attempt.bot, attempt.stored
    if stored.message_id or not stored.reply or attempt.looked_for_reply:
        return None
    attempt.looked_for_reply = True
    if (reply := bot.tokens.decrypt(stored.reply)) is None:
        return None
    interaction_id, token = reply
    message = await _first_response(bot, token)
    left = REPLY_WINDOW - (now() - discord.utils.snowflake_time(interaction_id).timestamp())
    if message is None and left > 0 and interaction_id not in bot.heard:
        await asyncio.sleep(min(left, REPLY_WINDOW))  # Another process may be replying right now.
        message = await _first_response(bot, token)
    # A button's first response can also be an edit of the older message that it sits on.
    if message is None or int(message["id"]) < interaction_id:
        return None
    if message.get("flags", 0) & discord_api.EPHEMERAL:
        return None
    return _sent(stored, message, await attempt.as_new_message())


async def edit_by_token(attempt: Attempt) -> Receipt | None:
    """Discord's global rate limit doesn't count this, and it needs no permission."""
    tokens, message_id = attempt.bot.tokens, attempt.stored.message_id
    if message_id is None or not tokens.can_edit(message_id):
        return None
    try:
        await tokens.edit(message_id, await attempt.as_edit())
    except discord.HTTPException as error:
        is_worth_waiting = attempt.barred and errors.is_passing(error)
        if errors.is_about_body(error) or errors.is_blocked(error) or is_worth_waiting:
            raise
        tokens.forget(message_id)  # The next route finds out whether only the token was at fault.
        return None
    return Receipt(attempt.stored, attempt.channel_id, message_id)


async def edit_in_channel(attempt: Attempt) -> Receipt | None:
    message_id = attempt.stored.message_id
    if message_id is None or attempt.barred:
        return None
    await discord_api.edit(attempt.bot, attempt.channel_id, message_id, await attempt.as_edit())
    return Receipt(attempt.stored, attempt.channel_id, message_id)


async def send_new(attempt: Attempt) -> Receipt | None:
    bot, stored = attempt.bot, attempt.stored
    if attempt.barred:
        return None
    payload = await attempt.as_new_message()
    if stored.recipient:
        message = await bot.dms.send(stored.recipient, payload, nonce_of(stored))
    else:
        message = await discord_api.send(bot, attempt.channel_id, payload, nonce_of(stored))
    return _sent(stored, message, payload)


async def follow_last_move(attempt: Attempt) -> Receipt | None:
    """Where the bot may not post, it can still follow up the last move that was made there."""
    message_id = await attempt.bot.tokens.send(attempt.channel_id, await attempt.as_new_message())
    return Receipt(attempt.stored, attempt.channel_id, message_id) if message_id else None


DeliveryRoute = Callable[[Attempt], Awaitable[Receipt | None]]

DELIVERY_ROUTES: tuple[DeliveryRoute, ...] = (
    take_down_if_far,
    find_reply,
    edit_by_token,
    edit_in_channel,
    send_new,
    follow_last_move,
)


def nonce_of(stored: StoredPost) -> str:
    """It is the same for every try of one message, so that Discord drops a second copy."""
    name = f"{stored.game_id}/{stored.key}/{stored.generation}"
    return hashlib.blake2b(name.encode(), digest_size=12).hexdigest()


def _sent(stored: StoredPost, message: Json, payload: Payload) -> Receipt:
    # After a crash, Discord returns the message that we sent before it. That may show an older
    # view, and then the post stays owed, so that it is edited.
    is_older = stored.revision > 1 and not _shows(message, payload)
    state = PostState.OWED if is_older else PostState.SHOWN
    return Receipt(stored, int(message["channel_id"]), int(message["id"]), state)


def _shows(message: Json, payload: Payload) -> bool:
    there, wanted = (
        [(node.get("custom_id"), node.get("content", "").strip()) for node in walk(rows)]
        for rows in (message.get("components", ()), payload.rows)
    )
    return (message.get("content") or "") == payload.text.strip() and there == wanted


async def _first_response(bot: "Bot", token: str) -> Json | None:
    try:
        return await discord_api.first_response(bot, token)
    except discord.HTTPException as error:
        if errors.is_passing(error):
            raise
        return None
