"""New direct messages. Discord counts each refusal against the bot, so refusals are remembered."""

import asyncio
import logging
import time
from contextlib import nullcontext, suppress

import discord
from cachetools import TTLCache

from cogs.kit import discord_api
from cogs.kit.delivery import errors
from cogs.kit.delivery.errors import Foreseen, Recovery
from cogs.kit.ui.payloads import Json, Payload
from engine.store import Kind, Store, Unsaved

log = logging.getLogger(__name__)

CLOSED_FOR = 3600  # Seconds before someone whose DMs were closed is tried again.
FIRST_PAUSE = 300  # Seconds in which no DM is opened, once Discord says that they come too fast.
LONGEST_PAUSE = 3600

# It is stored once a message has arrived there. discord.py remembers only 128 of them.
DM_CHANNEL = Kind("dm-channel", int)


class DirectMessages:
    def __init__(self, bot: discord.Client, store: Store) -> None:
        self._bot = bot
        self._shelf = store.shelf
        # The lambda follows a simulated clock, which replaces `time.monotonic`.
        self._closed = TTLCache[int, bool](20_000, CLOSED_FOR, lambda: time.monotonic())
        self._pause = 0  # Its length doubles with each refusal, and is 0 once a DM has opened.
        self._paused_until = 0.0
        self._one_at_a_time = asyncio.Lock()

    def heard_from(self, user_id: int) -> None:
        """Someone who uses the bot in their DMs has probably opened them again."""
        self._closed.pop(user_id, None)

    async def send(self, user_id: int, payload: Payload, nonce: str = "") -> Json:
        """Send a message, and give it. It raises `Foreseen` rather than repeat a refused call."""
        if user_id in self._closed:
            raise Foreseen(errors.DMS_CLOSED)
        if channel_id := await self._shelf.get(DM_CHANNEL, user_id):
            return await self._send(user_id, channel_id, payload, nonce)
        # When a pause ends, one call finds out whether Discord still refuses, and the rest wait.
        async with self._one_at_a_time if self._pause else nullcontext():
            if self._is_paused():
                raise Foreseen(errors.DMS_TOO_FAST)
            message = await self._send(user_id, None, payload, nonce)
        if not self._is_paused():
            self._pause = 0
        with suppress(Unsaved):
            await self._shelf.put(DM_CHANNEL, user_id, int(message["channel_id"]))
        return message

    async def _send(self, user_id: int, known: int | None, payload: Payload, nonce: str) -> Json:
        try:
            channel_id = known or (await self._bot.create_dm(discord.Object(user_id))).id
            return await discord_api.send(self._bot, channel_id, payload, nonce)
        except discord.HTTPException as error:
            if error.code in errors.NO_DM:
                self._closed[user_id] = True
            elif Recovery.POSTPONE in errors.recoveries_for(error):
                self._start_pause(error)
                if known:  # Discord counts this DM as unopened, so it must wait out the pause too.
                    await self._shelf.put(DM_CHANNEL, user_id, None)
            raise

    def _is_paused(self) -> bool:
        return time.monotonic() < self._paused_until

    def _start_pause(self, error: discord.HTTPException) -> None:
        if not self._is_paused():
            self._pause = min(2 * self._pause or FIRST_PAUSE, LONGEST_PAUSE)
            self._paused_until = time.monotonic() + self._pause
            log.warning("No DM will be opened for %d seconds: %s", self._pause, error)
