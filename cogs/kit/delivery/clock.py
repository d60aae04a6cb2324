"""Deadlines are state. One loop sleeps until the next, and plays an ordinary move."""

import asyncio
import logging
import math
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import discord

from cogs.kit.discord_api import Repeating
from engine.game import Rules
from engine.refusal import Stale
from engine.store import Gone, Origin, SavedMove, Unsaved

if TYPE_CHECKING:
    from cogs.kit.bot import Bot

log = logging.getLogger(__name__)

# These are in seconds.
IDLE = 7 * 86_400.0  # One process alone hears of every deadline, so it need not look for them.
POLL = 0.5  # With other processes, it must.
OUTAGE_RETRY = 2.0
FAULT_RETRY = 3600.0
NEAR = 0.1  # The interactions at work take about this long to finish.

AT_ONCE = 200  # This many deadlines are played together.


def now() -> float:
    return discord.utils.utcnow().timestamp()


class Clock:
    def __init__(self, bot: "Bot") -> None:
        self._bot = bot
        self._idle = POLL if bot.store.shared else IDLE
        self._loop = Repeating(self._ring, self._idle)
        self._broken: dict[int, float] = {}  # When to retry each game whose move failed.
        self.next_ring = 0.0
        self._due_at = math.inf  # The next ring that is for a deadline, and not just a poll.
        self._playing = False
        bot.store.listeners.append(self._note_deadline)

    def start(self) -> None:
        self._loop.start()

    def stop(self) -> None:
        self._loop.cancel()

    def is_busy(self) -> bool:
        """Whether a deadline is being played, or is about to be."""
        return self._playing or now() > self._due_at - NEAR

    def _note_deadline(self, played: SavedMove[Any]) -> None:
        if self._bot.store.delivers_for(played.game.place.guild_id):
            self._ring_by(played.game.due_at)

    def _ring_by(self, moment: float | None) -> None:
        if moment is not None and moment < self.next_ring:
            self._due_at = moment
            self._ring_at(moment)

    def _ring_at(self, moment: float) -> None:
        self.next_ring = moment
        # The extra millisecond keeps rounding from waking the loop early.
        self._loop.change_interval(seconds=max(moment - now(), 0) + 0.001)

    async def _ring(self) -> None:
        store, started = self._bot.store, now()
        self._playing, self._due_at = self.is_busy(), math.inf
        self._ring_at(started + self._idle)
        self._broken = {game: retry for game, retry in self._broken.items() if retry > started}
        try:
            due = [game for game in await store.due(started) if game[0] not in self._broken]
            self._playing = bool(due)
            for first in range(0, len(due), AT_ONCE):
                await asyncio.gather(*(self._time_up(*game) for game in due[first:][:AT_ONCE]))
            self._ring_by(await store.next_deadline(after=started))
        except Unsaved:
            self._ring_by(now() + OUTAGE_RETRY)
        except Exception:  # Otherwise the loop would end, and no deadline would come again.
            log.exception("Deadlines could not be read")
            self._ring_by(now() + OUTAGE_RETRY)
        self._playing = False
        self._ring_by(min(self._broken.values(), default=None))

    async def _time_up(self, game_id: int, kind: str) -> None:
        try:
            rules = self._bot.games[kind].rules
            await self._bot.queue.let_in(game_id)  # A press that came in time goes first.
            played = await self._play_due(rules, game_id)
            if (due_at := played.game.due_at) is not None and due_at <= now():
                # A second deadline may be due, but rules that never clear one must not spin.
                self._broken[game_id] = now() + 0.05
        except (Stale, Gone):  # The game moved on, or was erased, since it was found due.
            pass
        except Unsaved:
            self._ring_by(now() + OUTAGE_RETRY)
        except Exception:
            log.exception("The deadline of game %d could not be played", game_id)
            self._broken[game_id] = now() + FAULT_RETRY

    async def _play_due(self, rules: Rules[Any, Any], game_id: int) -> SavedMove[Any]:
        """Play the deadline, which also sends the notices that are due. Or send only those."""
        if rules.time_up is not None:
            with suppress(Stale):
                return await self._bot.play(rules, game_id, rules.time_up)
        played = await self._bot.store.notify(rules, game_id, Origin(now()))
        self._bot.send_owed(game_id)
        return played
