"""The tokens of recent presses. For a quarter of an hour each can edit its message, add others,
and speak to its person.

Discord's global limit doesn't count those calls, and they reach a channel that the bot itself is
shut out of.
"""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from weakref import ref

import discord
from cachetools import LRUCache

from cogs.kit.delivery import calls
from cogs.kit.text import lines, tr
from cogs.kit.ui.payloads import Payload
from engine.language import Phrase, speaking
from engine.store import StoredPost

LIFE = 14 * 60  # seconds; Discord gives 15 minutes
KEPT = 5000

REFUSED = Phrase(
    "Discord won't let me post here. An admin can find out why: `/server`, then "
    "**Test this channel**."
)


@dataclass(slots=True)
class Token:
    secret: str = field(repr=False)
    user_id: int
    locale: str
    wrote: bool  # the interaction carried typed text
    shut_out: bool  # the bot can't even edit or react in its channel
    remedy: Phrase | None
    # Weak, or thousands of finished tasks would add up.
    answering: "ref[Any]" = field(default_factory=lambda: ref(asyncio.current_task()))
    since: float = field(default_factory=lambda: time.monotonic())

    @property
    def is_live(self) -> bool:
        return time.monotonic() - self.since < LIFE

    async def answered(self) -> None:
        """A follow-up would fail before the first response, or take a deferral's place."""
        if (task := self.answering()) and not task.done():
            await asyncio.wait([task])


class Tokens:
    """Kept in memory only. With none that is live, a post waits for the next move."""

    def __init__(self, bot: discord.Client) -> None:
        self._bot = bot
        self._of_channel: LRUCache[int, Token] = LRUCache(KEPT)
        self._of_message: LRUCache[int, tuple[Token, str]] = LRUCache(KEPT)
        self._of_post: LRUCache[tuple[int, str], Token] = LRUCache(KEPT // 5)  # until it is sent
        self._advised: LRUCache[tuple[int, int], Token] = LRUCache(KEPT)  # by channel and person
        self._blocked: LRUCache[tuple[int, str], None] = LRUCache(KEPT)

    def moved(self, token: Token, channel_id: int, changed: Sequence[StoredPost]) -> None:
        self._of_channel[channel_id] = token
        for stored in changed:
            self._of_post[stored.game_id, stored.key] = token

    def replied(self, token: Token, message_id: int) -> None:
        self._of_message[message_id] = token, calls.ORIGINAL

    def is_shut_out(self, channel_id: int) -> bool:
        """It holds until the next move there, so that one refusal is not followed by many."""
        token = self._of_channel.get(channel_id)
        return token is not None and token.shut_out and token.is_live

    def refused(self, channel_id: int) -> None:
        if token := self._of_channel.get(channel_id):
            token.shut_out = True

    def can_edit(self, message_id: int | None) -> bool:
        known = self._of_message.get(message_id or 0)
        return known is not None and known[0].is_live

    async def edit(self, message_id: int, payload: Payload) -> None:
        token, which = self._of_message[message_id]
        await calls.edit_by_token(self._bot, token.secret, which, payload)

    def forget(self, message_id: int) -> None:
        self._of_message.pop(message_id, None)

    async def send(self, channel_id: int, payload: Payload) -> int | None:
        """It gives the message's id, or None if no token is live there."""
        token = self._of_channel.get(channel_id)
        if token is None or not token.is_live:
            return None
        await token.answered()
        message_id = await calls.send_by_token(self._bot, token.secret, payload)
        self._of_message[message_id] = token, str(message_id)
        return message_id

    async def advise(self, channel_id: int) -> None:
        """Tell whoever moved last what would let the bot in, but not at every move."""
        token = self._of_channel.get(channel_id)
        if token is None:
            return
        last = self._advised.get((channel_id, token.user_id))
        if last is not None and last.is_live:
            return
        self._advised[channel_id, token.user_id] = token
        with speaking(token.locale):
            meanwhile = tr(
                "-# Your move is saved, and you can play on. Until then I post only in reply to "
                "a move, older messages may fall behind, and votes use buttons."
            )
            await self._tell(token, lines(str(token.remedy or REFUSED), meanwhile))

    async def tell_author(self, stored: StoredPost) -> None:
        """AutoMod blocked this post. Those who only press on after that wrote none of it."""
        post = stored.game_id, stored.key
        token, is_news = self._of_post.pop(post, None), post not in self._blocked
        self._blocked[post] = None
        if token is not None and (token.wrote or is_news):
            with speaking(token.locale):
                text = tr(
                    "Your move is saved, but this server's AutoMod blocked the words in its "
                    "message, so the others can't read it. If you wrote them, change them. "
                    "A moderator can say which rule they broke."
                )
                await self._tell(token, text)

    async def _tell(self, token: Token, text: str) -> None:
        await token.answered()
        if token.is_live:
            with suppress(discord.HTTPException, *calls.NETWORK_ERRORS):
                await calls.send_by_token(self._bot, token.secret, Payload(text), calls.EPHEMERAL)
