"""In a rush, interactions wait their turn, and deadlines go first.

If hundreds started at once, each turn of the event loop would be so long that a vote closed late.
docs/performance.md has the figures.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

WIDTH = 64  # So many work at once, which is enough to share a transaction well.
NARROW = 8  # So many start even while deadlines are played, so a lone press never waits.
LEASE = 0.25  # After this many seconds, a slow one no longer counts as at work.
LONGEST_HOLD = 1.0  # None waits more seconds than this for the sake of deadlines.
LONG_QUEUE = 200
TICK = 0.01


class _Waiting(NamedTuple):
    interaction_id: int
    custom_id: str
    since: float
    turn: asyncio.Future[None]


class Queue:
    def __init__(self, clock_is_busy: Callable[[], bool]) -> None:
        self._clock_is_busy = clock_is_busy
        self._at_work: dict[int, float] = {}  # When each interaction started.
        self._waiting: deque[_Waiting] = deque()
        self._timer: asyncio.TimerHandle | None = None

    def is_behind(self) -> bool:
        """Whether work that can be left out would make someone's answer or a deadline late."""
        if not self._waiting:
            return False
        return len(self._waiting) > LONG_QUEUE or self._is_overdue() or self._clock_is_busy()

    async def enter(self, interaction_id: int, custom_id: str = "") -> None:
        loop = asyncio.get_running_loop()
        at_work = len(self._at_work)
        has_room = at_work < NARROW or (at_work < WIDTH and not self._clock_is_busy())
        if has_room and not self._waiting:
            self._at_work[interaction_id] = loop.time()
            return
        turn = loop.create_future()
        self._waiting.append(_Waiting(interaction_id, custom_id, loop.time(), turn))
        self._timer = self._timer or loop.call_later(TICK, self._tick)
        await turn

    def leave(self, interaction_id: int) -> None:
        """Call this when the answer is ready, so that sending it holds up nobody."""
        # The next starts in a later turn. Otherwise a queue of rolls would all run in one.
        asyncio.get_running_loop().call_soon(self._advance, interaction_id)

    async def let_in(self, game_id: int) -> None:
        """Start this game's waiting presses: a ballot that came in time must beat the clock."""
        named = str(game_id)
        if theirs := [one for one in self._waiting if named in one.custom_id]:
            for one in theirs:
                self._waiting.remove(one)
                self._admit(one)
            await asyncio.sleep(0)

    def _tick(self) -> None:
        loop = asyncio.get_running_loop()
        slow = loop.time() - LEASE
        self._at_work = {one: since for one, since in self._at_work.items() if since > slow}
        self._advance()
        self._timer = loop.call_later(TICK, self._tick) if self._waiting else None

    def _advance(self, leaver: int = 0) -> None:
        self._at_work.pop(leaver, None)
        while self._waiting and len(self._at_work) < WIDTH:
            if self._clock_is_busy() and not self._is_overdue():
                break
            self._admit(self._waiting.popleft())

    def _is_overdue(self) -> bool:
        return asyncio.get_running_loop().time() - self._waiting[0].since >= LONGEST_HOLD

    def _admit(self, one: _Waiting) -> None:
        if not one.turn.cancelled():
            self._at_work[one.interaction_id] = asyncio.get_running_loop().time()
            one.turn.set_result(None)
