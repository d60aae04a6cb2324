"""`/healthz` for a supervisor and `/metrics` for Prometheus. They hold counts, and no ids."""

import asyncio
import logging
import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from aiohttp import web
from prometheus_client import (
    CONTENT_TYPE_PLAIN_0_0_4,
    CollectorRegistry,
    Counter,
    Gauge,
    ProcessCollector,
    generate_latest,
)

from cogs.kit import Bot
from engine.refusal import Refusal
from engine.store import Unsaved
from engine.store.upkeep import monitoring

PATIENCE = 3  # seconds for the database to answer


@asynccontextmanager
async def serving(bot: Bot, host: str, port: int) -> AsyncIterator[None]:
    monitor = Monitor(bot)
    application = web.Application()
    application.router.add_get("/healthz", monitor.health)
    application.router.add_get("/metrics", monitor.metrics)
    runner = web.AppRunner(application, access_log=None, shutdown_timeout=1)
    await runner.setup()
    logging.getLogger().addHandler(monitor)
    looking = asyncio.create_task(_look_for_damage(bot))
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except (OSError, UnicodeError) as error:
            cause = getattr(error, "strerror", error)
            raise Refusal(
                f"Can't serve /healthz on {host}, port {port}: {cause}. "
                "Check health_host and health_port: each process needs a port of its own."
            ) from None
        yield
    finally:
        looking.cancel()
        logging.getLogger().removeHandler(monitor)
        await runner.cleanup()


async def _look_for_damage(bot: Bot) -> None:
    while not bot.is_ready():  # `wait_until_ready` can't be called before logging in
        await asyncio.sleep(0.5)
    await monitoring.look_for_damage(bot.store.database)


class Monitor(logging.Handler):
    def __init__(self, bot: Bot) -> None:
        super().__init__(logging.ERROR)
        self._bot = bot
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)

        def gauge(name: str, meaning: str, *labels: str) -> Gauge:
            return Gauge(f"dreamtable_{name}", meaning, labels, registry=registry)

        self._healthy = gauge("healthy", "1 if /healthz says ok")
        self._servers = gauge("servers", "Servers on this process's shards")
        self._latency = gauge("gateway_latency_seconds", "Time for a heartbeat's answer", "shard")
        self._games = gauge("unfinished_games", "In the whole database", "game")
        self._owed = gauge("owed_messages", "Waiting to be sent or edited, in the whole database")
        self._errors = Counter("dreamtable_errors", "Errors in the log", registry=registry)
        moves = Counter("dreamtable_moves", "Moves committed", ["game"], registry=registry)
        bot.store.listeners.append(lambda played: moves.labels(played.game.rules.kind).inc())

    def emit(self, record: logging.LogRecord) -> None:
        self._errors.inc()

    async def health(self, request: web.Request) -> web.Response:
        trouble = await self._trouble()
        return web.Response(text=f"{trouble or 'ok'}\n", status=503 if trouble else 200)

    async def metrics(self, request: web.Request) -> web.Response:
        bot = self._bot
        self._healthy.set(await self._trouble() is None)
        self._servers.set(len(bot.guilds))
        for shard, latency in bot.latencies:
            self._latency.labels(shard).set(latency)
        self._games.clear()
        self._owed.set(math.nan)
        if bot.is_ready():
            with suppress(Unsaved, TimeoutError):  # If the database is away, give the rest.
                async with asyncio.timeout(PATIENCE):
                    unfinished = await monitoring.unfinished_games(bot.store.database)
                    for kind in bot.games:
                        self._games.labels(kind).set(unfinished.get(kind, 0))
                    self._owed.set(await monitoring.owed_posts(bot.store.database))
        headers = {"Content-Type": CONTENT_TYPE_PLAIN_0_0_4}
        return web.Response(body=generate_latest(self._registry), headers=headers)

    async def _trouble(self) -> str | None:
        bot = self._bot
        if not bot.is_ready():
            return "starting"
        if away := [str(number) for number, shard in bot.shards.items() if shard.is_closed()]:
            return f"not connected to Discord on shard {', '.join(away)}"
        return await monitoring.trouble(bot.store.database, bot.store.writer, PATIENCE)
