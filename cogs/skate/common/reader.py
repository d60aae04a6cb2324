"""Fetches what one person may read of a duel, an entry at a time."""

from dataclasses import dataclass
from typing import Self

from cogs.kit import Tap
from engine.skate.journal import bookmarks as labels
from engine.skate.journal import reading
from engine.skate.model.events import DuelEvent, Entry, Epilogue
from engine.skate.model.pack import Scape
from engine.skate.model.state import SEATS, Duel
from engine.store import Game
from engine.store.play.bookmarks import Bookmarks


@dataclass(frozen=True)
class JournalReader:
    game_id: int
    duel: Duel
    user: int
    _bookmarks: Bookmarks

    @classmethod
    async def of(cls, tap: Tap, game: Game[Duel]) -> Self:
        reading.check_may_read(game.state, tap.user_id)
        return cls(game.id, game.state, tap.user_id, await Bookmarks.of(tap.store, game))

    @property
    def seat(self) -> int | None:
        return self.duel.seat_of(self.user)

    @property
    def seats(self) -> tuple[int, ...]:
        return self.duel.seats_of(self.user)

    async def events(self, *wanted: str) -> list[DuelEvent]:
        """The latest event of each label, oldest first, less those that are secret from them."""
        found = sorted((await self._bookmarks.latest(wanted)).values())
        return [one.event for one in found if reading.may_read(self.duel, self.user, one.event)]

    async def has(self, *wanted: str) -> bool:
        return bool(await self._bookmarks.count(wanted))

    async def entry(self, step: int, seat: int) -> Entry | None:
        return await self._entry(labels.entry(step, seat))

    async def entry_in(self, scape: Scape, step: int) -> Entry | None:
        return await self._entry(labels.journal(step, scape))

    async def epilogue(self, seat: int) -> Epilogue | None:
        written = await self.events(labels.epilogue(seat))
        return reading.epilogues(self.duel, self.user, written).get(seat)

    @property
    def epilogue_seats(self) -> list[int]:
        """Those whose epilogue they may read, the other Alter's first."""
        if self.seat is None and not self.duel.epilogues_are_public:
            return []
        written = [seat for seat in SEATS if self.duel.alters[seat].has_epilogue]
        return sorted(written, key=lambda seat: seat == self.seat)

    async def _entry(self, label: str) -> Entry | None:
        if (found := (await self._bookmarks.latest([label])).get(label)) is None:
            return None
        key = found.event.step, found.event.seat
        beside = await self._bookmarks.latest([labels.played(*key), labels.mended(*key)])
        history = [one.event for one in sorted([found, *beside.values()])]
        return reading.entries(self.duel, self.user, history).get(key)
