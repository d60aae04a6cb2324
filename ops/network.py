"""How the real process talks to Discord, where discord.py leaves that to us."""

import asyncio
import logging
import time
from collections import deque
from typing import Any

import aiohttp
import discord
import yarl
from aiohttp.connector import Connection
from discord.gateway import DiscordWebSocket
from discord.http import Route

from ops.config import Config

log = logging.getLogger(__name__)

# aiohttp's own is five minutes, by when Discord may have forgotten a message's nonce.
SILENCE = 15.0  # seconds before a call with no answer has failed
WINDOW = 1.1  # seconds: Discord counts calls by the second, and they may arrive out of order
SPARE_CONNECTIONS = 50  # of each day's 1,000, left for reconnecting


def connect(bot: discord.Client, config: Config) -> None:
    """Set Discord's addresses, the time limit and the pace of calls. Call it before logging in.

    discord.py has no arguments for most of this.
    """
    Route.BASE = config.api_url.rstrip("/")
    DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(config.gateway_url)
    timeout = aiohttp.ClientTimeout(connect=SILENCE, sock_read=SILENCE)
    aiohttp.client.DEFAULT_TIMEOUT = timeout  # type: ignore[misc]
    share = len(set(config.shard_ids)) / config.shard_count or 1
    bot.http.connector = _Paced(max(1, int(config.requests_per_second * share)))


async def wait_for_connections(bot: discord.Client, config: Config) -> None:
    """Discord resets the token of a bot that connects too often, as one in a crash loop would."""
    try:
        _, _, limit = await bot.http.get_bot_gateway()
    except discord.GatewayNotFound:  # The allowance is unknown, so connect anyway.
        return
    if limit["remaining"] < (len(config.shard_ids) or config.shard_count) + SPARE_CONNECTIONS:
        seconds = limit["reset_after"] / 1000
        log.warning(
            "The bot has connected so often today that Discord would soon reset its token. "
            "It waits %d minutes for a new allowance. Look above for why it keeps restarting.",
            seconds / 60,
        )
        await asyncio.sleep(seconds)


class _Paced(aiohttp.TCPConnector):
    """Spaces calls out to keep under Discord's global rate limit.

    discord.py finds that limit only by breaking it, and too many 429s get the address banned.
    """

    def __init__(self, per_second: int) -> None:
        super().__init__(limit=0)
        self._turns: deque[float] = deque(maxlen=per_second)

    async def connect(self, req: aiohttp.ClientRequest, *args: Any, **kwargs: Any) -> Connection:
        if "Authorization" in req.headers:  # replies to interactions are exempt
            turns, now = self._turns, time.monotonic()
            turn = max(now, turns[0] + WINDOW) if len(turns) == turns.maxlen else now
            turns.append(turn)
            if turn > now:
                await asyncio.sleep(turn - now)
        return await super().connect(req, *args, **kwargs)
