"""The tokens of recent interactions.

For a quarter of an hour, a token can edit its message, add others, and speak to its person.
Discord's global rate limit doesn't count those calls, and they reach a channel that the bot
itself is shut out of.
"""

import asyncio
import base64
import hashlib
import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from weakref import ref

import discord
from cachetools import LRUCache, TTLCache
from cryptography.fernet import Fernet, InvalidToken

from cogs.kit import discord_api
from cogs.kit.text import lines, tr
from cogs.kit.ui.payloads import Payload
from engine.language import Phrase, speaking
from engine.store import StoredPost

log = logging.getLogger(__name__)

LIFE = 14 * 60  # Seconds for which a token is used. Discord gives 15 minutes.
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
    wrote: bool  # The interaction carried typed text.
    shut_out: bool  # The bot can't even edit or react in its channel.
    remedy: Phrase | None  # What would let the bot post there, if it can't.
    task: "ref[Any]"  # It answers the interaction. Held weakly, so that it is freed when done.
    refused: bool = False  # Discord refused the first response, so the token does nothing.
    since: float = field(default_factory=lambda: time.monotonic())

    @property
    def is_live(self) -> bool:
        return time.monotonic() - self.since < LIFE

    async def can_follow_up(self) -> bool:
        """It waits for the answer, as an earlier follow-up would fail or replace a deferral."""
        if self.is_live and (task := self.task()) and not task.done():
            await asyncio.wait([task])
        return self.is_live and not self.refused


class Tokens:
    """They are kept in memory. Only the token of a reply that shows a new post is also stored."""

    def __init__(self, bot: discord.Client) -> None:
        self._bot = bot
        self._last_in_channel: LRUCache[int, Token] = LRUCache(KEPT)
        # With each token is the name by which it knows the message.
        self._of_message: LRUCache[int, tuple[Token, str]] = LRUCache(2 * KEPT)
        self._author_of_post: LRUCache[tuple[int, str], Token] = LRUCache(KEPT // 5)
        self._blocked_posts: LRUCache[tuple[int, str], bool] = LRUCache(KEPT)
        # The keys are a channel and a person.
        self._advised = TTLCache[tuple[int, int], bool](KEPT, LIFE, lambda: time.monotonic())

    def encrypt(self, interaction_id: int, token: str) -> str:
        """A token as it is stored, so that its reply can be found again after a crash."""
        return self._cipher.encrypt(f"{interaction_id}/{token}".encode()).decode()

    def decrypt(self, stored: str) -> tuple[int, str] | None:
        """The interaction's id and token. It is None if this bot's own token didn't encrypt it."""
        try:
            interaction_id, token = self._cipher.decrypt(stored.encode()).decode().split("/", 1)
        except InvalidToken:
            return None
        return int(interaction_id), token

    @cached_property
    def _cipher(self) -> Fernet:
        """The key comes from the bot's own token, which is in no database or backup."""
        key = hashlib.sha256(f"reply/{discord_api.bot_token(self._bot)}".encode()).digest()
        return Fernet(base64.urlsafe_b64encode(key))

    def moved(self, token: Token, channel_id: int, changed: Sequence[StoredPost]) -> None:
        self._last_in_channel[channel_id] = token
        for stored in changed:
            self._author_of_post[stored.game_id, stored.key] = token

    def reaches(self, token: Token, message_id: int, *, is_original: bool = True) -> None:
        """Note that a token can edit this message: its first response, or else a follow-up."""
        which = discord_api.ORIGINAL if is_original else str(message_id)
        self._of_message[message_id] = token, which

    def is_shut_out(self, channel_id: int) -> bool:
        """It holds until the next move there, so that one refusal is not followed by many."""
        token = self._last_in_channel.get(channel_id)
        return token is not None and token.shut_out and token.is_live

    def refused(self, channel_id: int) -> None:
        if token := self._last_in_channel.get(channel_id):
            token.shut_out = True

    def can_edit(self, message_id: int | None) -> bool:
        known = self._of_message.get(message_id or 0)
        return known is not None and known[0].is_live

    async def edit(self, message_id: int, payload: Payload | None) -> None:
        """With no payload, only the message's menus are reset."""
        token, which = self._of_message[message_id]
        await discord_api.edit_by_token(self._bot, token.secret, which, payload)

    def forget(self, message_id: int) -> None:
        self._of_message.pop(message_id, None)

    async def send(self, channel_id: int, payload: Payload) -> int | None:
        """Follow up the last move in a channel. It gives the message's id, or None if it can't."""
        token = self._last_in_channel.get(channel_id)
        if token is None or not await token.can_follow_up():
            return None
        message_id = await discord_api.follow_up(self._bot, token.secret, payload)
        self.reaches(token, message_id, is_original=False)
        return message_id

    async def advise(self, channel_id: int) -> None:
        """Tell whoever moved last what would let the bot in, but not at every move."""
        token = self._last_in_channel.get(channel_id)
        if token is None or (channel_id, token.user_id) in self._advised:
            return
        self._advised[channel_id, token.user_id] = True
        with speaking(token.locale):
            meanwhile = tr(
                "-# Your move is saved, and you can play on. Until then I post only in reply to "
                "a move, older messages may fall behind, and votes use buttons."
            )
            await self._tell(token, lines(str(token.remedy or REFUSED), meanwhile))

    async def tell_author(self, stored: StoredPost) -> None:
        """Say that AutoMod blocked this post. After the first time, only writers are told."""
        post = stored.game_id, stored.key
        token = self._author_of_post.pop(post, None)
        is_first_time = post not in self._blocked_posts
        self._blocked_posts[post] = True
        if token is not None and (token.wrote or is_first_time):
            with speaking(token.locale):
                text = tr(
                    "Your move is saved, but this server's AutoMod blocked the words in its "
                    "message, so the others can't read it. If you wrote them, change them. "
                    "A moderator can say which rule they broke."
                )
                await self._tell(token, text)

    async def _tell(self, token: Token, text: str) -> None:
        try:
            if await token.can_follow_up():
                private = discord_api.EPHEMERAL
                await discord_api.follow_up(self._bot, token.secret, Payload(text), private)
        except discord_api.UNDELIVERED as error:
            log.info("A private follow-up failed: %s", error)
