"""A bot process with a stand-in of its own, and the meters on it."""

import asyncio
import sys
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any

import psutil
from tqdm import tqdm

from benchmarks.wire import BARE, BotProcess, Discord, Interaction, Person

SERVERS = 4
CHANNELS, ROLES = 50, 30  # of each idle server
CROWD = 200  # games at once, and so interactions at once
MIB = 1 << 20


@dataclass
class Rig:
    discord: Discord
    bots: list[BotProcess]
    url: str
    start_up: float  # seconds from the launch until it had connected

    def __post_init__(self) -> None:
        self.guilds = list(self.discord.guilds.values())[:SERVERS]
        self._processes = [psutil.Process(bot.pid) for bot in self.bots]
        self._callers = [
            (Person(self.discord, "Ann"), self.guilds[n % SERVERS].add_channel())
            for n in range(CROWD)
        ]

    @property
    def cpu(self) -> float:
        """Seconds so far, in the kernel too, of all threads and of worker processes."""
        return self._total(lambda process: sum(process.cpu_times()[:4]))

    @property
    def rss(self) -> float:
        """In MiB, with any worker processes."""
        return self._total(lambda process: process.memory_info().rss) / MIB

    def _total(self, measure: Callable[[psutil.Process], float]) -> float:
        total = 0.0
        for bot in self._processes:
            total += measure(bot)
            for worker in bot.children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    total += measure(worker)
        return total

    def send(self, count: int, command: str, **options: str) -> list[Interaction]:
        callers = (self._callers[n % CROWD] for n in range(count))
        return [who.run(channel, command, **options) for who, channel in callers]

    async def wave(self, count: int, command: str, **options: str) -> list[Interaction]:
        """That many people use a command at once."""
        sent = await asyncio.gather(*self.send(count, command, **options))
        if late := sum(one.response is None for one in sent):
            tqdm.write(f"{late} of {count} /{command} were late: this machine is busy.", sys.stderr)
        return sent


@dataclass
class Meter:
    """A process idles between its turns, so all that it uses from here on is for `count`."""

    rig: Rig
    count: int = 0

    def __post_init__(self) -> None:
        self._began = self.rig.cpu

    @property
    def each(self) -> float:
        """Seconds of CPU."""
        return (self.rig.cpu - self._began) / self.count

    async def wave(self, count: int, command: str, **options: str) -> list[Interaction]:
        self.count += count
        return await self.rig.wave(count, command, **options)


@asynccontextmanager
async def running(
    url: str = "",
    *,
    processes: int = 1,
    rate_limits: bool = False,
    idle_servers: int = 0,
    **settings: Any,
) -> AsyncIterator[Rig]:
    """Dreamtable on that database, with its default settings. With no database, the bare bot."""
    async with AsyncExitStack() as held:
        discord = await held.enter_async_context(Discord(rate_limits=rate_limits))
        for _ in range(SERVERS):
            discord.add_guild()
        for _ in range(idle_servers):
            guild = discord.add_guild()
            guild.roles = ROLES
            for _ in range(CHANNELS):
                guild.add_channel()
        settings |= {"shard_count": processes}
        bots = [
            BotProcess(discord, url, shard_ids=shard, **settings)
            if url
            else BotProcess(discord, program=BARE)
            for shard in range(processes)
        ]
        began = time.perf_counter()
        for bot in bots:
            await held.enter_async_context(bot)
        rig = Rig(discord, bots, url, time.perf_counter() - began)
        cpu = 0.0
        # A start's reading of servers and unfinished duels is no part of what comes after it.
        while (url or idle_servers) and rig.cpu - cpu > 0.15:
            cpu = rig.cpu
            await asyncio.sleep(1)
        yield rig
        if url and (errors := [error for bot in bots for error in bot.errors]):
            raise RuntimeError(f"The bot logged an error:\n{errors[0][:3000]}")


@asynccontextmanager
async def bare_bot(idle_servers: int = 0) -> AsyncIterator[Meter]:
    async with running(idle_servers=idle_servers) as rig:
        await rig.wave(CROWD, "ping")  # to warm it up
        yield Meter(rig)


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[min(int(share * len(values)), len(values) - 1)]
