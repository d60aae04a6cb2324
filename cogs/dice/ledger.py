"""Counts everyone's dice in memory, so that a roll never waits for the database."""

import asyncio
import time
from collections import defaultdict
from typing import Any, cast

from cachetools import LRUCache
from discord.ext import commands

from cogs.kit import Bot
from engine.chance import Roll
from engine.dice.luck import Luck
from engine.dice.roller import RollResult
from engine.store import Kind, SavedMove, Unsaved, erasures
from engine.words import NOBODY

LUCK = Kind("luck", Luck)

DELAY = 120  # seconds; a crash loses at most this much of the tallies, and nothing else
AT_ONCE = 20  # people saved in one transaction; a move never has to wait for more


class Ledger(commands.Cog):
    def __init__(self, bot: Bot) -> None:
        self.revealed: LRUCache[int, None] = LRUCache(1000)  # so that a double press posts once
        self._bot = bot
        self._unsaved: defaultdict[int, Luck] = defaultdict(Luck)
        self._since: dict[int, float] = {}  # when each person's unsaved tally began
        self._timer: asyncio.TimerHandle | None = None
        bot.store.listeners.append(self._count_move)
        bot.on_stop.append(self.flush)
        bot.on_mydata.append(self._save)

    @classmethod
    def of(cls, bot: Bot) -> "Ledger":
        return cast(Ledger, bot.get_cog(cls.__name__))

    def count(self, user_id: int, results: list[RollResult]) -> None:
        for result in results:
            for pool in result.pools:
                if pool.dice.shape == "plain":
                    self._pending(user_id).count(pool.dice.sides, pool.faces)

    async def luck_of(self, user_id: int) -> Luck:
        await self._save(user_id)
        return await self._bot.store.shelf.get(LUCK, user_id) or Luck()

    async def flush(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None
        people = list(self._unsaved)
        for first in range(0, len(people), AT_ONCE):
            saving = map(self._save, people[first : first + AT_ONCE])
            if not all(await asyncio.gather(*saving)):
                return

    def _count_move(self, played: SavedMove[Any]) -> None:
        # A game shows every die to the person it was rolled for, so their tally gives away nothing.
        for draw in played.draws:
            if isinstance(draw, Roll) and draw.by > NOBODY:
                self._pending(draw.by).count(draw.sides, draw.faces)

    def _pending(self, user_id: int) -> Luck:
        if self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(
                DELAY, lambda: self._bot.spawn(self.flush())
            )
        self._since.setdefault(user_id, time.time())
        return self._unsaved[user_id]

    async def _save(self, user_id: int) -> bool:
        recent = self._unsaved.pop(user_id, None)
        since, store = self._since.pop(user_id, 0.0), self._bot.store
        if recent is not None and recent.tallies:
            try:
                # Another process may have erased them while this one held their dice.
                if not (store.shared and await erasures.erased_since(store, user_id, since)):
                    await store.shelf.change(
                        LUCK, user_id, lambda stored: (stored or Luck()).add(recent)
                    )
            except Unsaved:
                self._since[user_id] = since
                self._pending(user_id).add(recent)
                return False
        return True
