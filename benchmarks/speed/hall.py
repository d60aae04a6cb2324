"""The scripted tables, played in waves, so that the cost of moves can be told from the rest.

A wave is one deed from each table: all of them moves, or all of them presses that only open a
form or a picker. It ends when every message that it caused has arrived and been ticked off.
"""

import asyncio
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

from sqlalchemy import bindparam, func, select

from benchmarks.speed.rig import Rig
from benchmarks.wire import Guild, Interaction
from benchmarks.wire.players import Campaign, Duel, Table
from engine.store.database.connections import Database
from engine.store.database.tables import games, log, posts
from engine.store.play.outbox import IS_OWED, REPLY_WINDOW

PATIENCE = 60  # seconds for a wave
_IN_PLAY = games.c.channel_id > 1 << 40  # Discord's ids; those of stock games are small

# Without a passing edit that waits for the next, as one does when another process has its token.
_SOON = posts.c.not_before < bindparam("now") + 2 * REPLY_WINDOW
_OWED = select(posts.c.game_id).where(IS_OWED, _SOON).limit(1)
_MOVES = select(func.count()).select_from(games.join(log)).where(_IN_PLAY, log.c.move != "Notify")


class Paced(Table):
    """Each deed waits to be let through."""

    def __init__(self, guild: Guild, seed: int) -> None:
        super().__init__(guild, seed)
        self.waiting: list[tuple[bool, asyncio.Event]] = []  # with whether it is a move
        self.under_way = 0

    def let_through(self, move: bool) -> bool:
        for place, (is_move, turn) in enumerate(self.waiting):
            if is_move == move:
                del self.waiting[place]
                self.under_way += 1
                turn.set()
                return True
        return False

    async def do(
        self, deed: Callable[[], Interaction], *, move: bool = False, twice: bool = False
    ) -> Interaction | None:
        self.waiting.append((move, turn := asyncio.Event()))
        await turn.wait()
        try:
            return await super().do(deed, move=move)
        finally:
            self.under_way -= 1


class PacedDuel(Paced, Duel):
    pass


class PacedCampaign(Paced, Campaign):
    pass


@dataclass
class Spent:
    """Seconds of CPU, and what they went on."""

    on_moves: float
    on_presses: float
    moves: int
    presses: int
    calls: int  # of any kind, but for the answers to presses
    limited_calls: int

    @property
    def per_move(self) -> float:
        return self.on_moves / self.moves

    @property
    def all_in(self) -> float:
        return (self.on_moves + self.on_presses) / self.moves


class Hall:
    """A table of each of `kinds`. When a game ends, another begins."""

    def __init__(self, rig: Rig, kinds: Sequence[type[Paced]]) -> None:
        self.rig = rig
        self.database = Database(rig.url)
        self.tables: dict[int, Paced] = {}  # by seat
        self.ended: list[Paced] = []
        self.padding = 0  # log rows that were written from outside
        self._kinds = kinds

    @classmethod
    def of(cls, rig: Rig, games: int) -> Self:
        return cls(rig, [PacedDuel, PacedCampaign] * (games // 2))

    async def __aenter__(self) -> Self:
        self._seats = [asyncio.create_task(self._keep_playing(n)) for n in range(len(self._kinds))]
        await self.settle()
        await self.reset()
        return self

    async def __aexit__(self, *_: object) -> None:
        for seat in self._seats:
            seat.cancel()
        await asyncio.wait(self._seats)
        await self.database.close()

    async def reset(self) -> None:
        self._since = self.rig.cpu, await self._moves(), len(self.rig.discord.calls)
        self._limited_before = len(self.rig.discord.limited_calls)
        self._presses, self._on_presses = 0, 0.0

    async def spent(self) -> Spent:
        """Since the last reset. Whatever was not a wave of presses is charged to the moves."""
        cpu, moves, calls = self._since
        return Spent(
            self.rig.cpu - cpu - self._on_presses,
            self._on_presses,
            await self._moves() - moves,
            self._presses,
            len(self.rig.discord.calls) - calls - self._presses,
            len(self.rig.discord.limited_calls) - self._limited_before,
        )

    async def round(self) -> None:
        """A move at each table, after the presses that lead up to it."""
        await self.presses()
        self.let_through(move=True)
        await self.settle()

    async def presses(self) -> None:
        before = self.rig.cpu
        while count := self.let_through(move=False):
            self._presses += count
            await self.settle()
        self._on_presses += self.rig.cpu - before

    def let_through(self, *, move: bool) -> int:
        return sum(table.let_through(move) for table in self.tables.values())

    async def settle(self) -> None:
        async with asyncio.timeout(PATIENCE):
            while True:
                await asyncio.sleep(0.01)
                busy = any(table.under_way for table in self.tables.values())
                if not busy and not await self.database.read(_OWED, now=time.time()):
                    break
        for seat in self._seats:
            if seat.done():
                seat.result()

    async def _moves(self) -> int:
        return int((await self.database.read(_MOVES))[0][0]) - self.padding

    async def _keep_playing(self, seat: int) -> None:
        guild = self.rig.guilds[seat // 2 % len(self.rig.guilds)]
        while True:
            table = self.tables[seat] = self._kinds[seat](guild, 1000 * len(self.ended) + seat)
            await table.play()
            self.ended.append(table)
