"""How much a run does, and what its parts share."""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from benchmarks.speed import stock
from benchmarks.speed.hall import Hall
from benchmarks.speed.rig import running

Figures = dict[str, float | None]

STORED = 100_000
SECONDS_A_MOVE = 15  # at one live table. It is a guess, and `headroom` doesn't depend on it


@dataclass
class Plan:
    folder: Path
    quick: bool
    postgres: str | None

    def size(self, full: int, quick: int) -> int:
        return quick if self.quick else full

    def rounds(self, what: str, full: int, quick: int) -> Iterable[int]:
        return tqdm(range(self.size(full, quick)), what, unit="round", mininterval=1)

    @property
    def history(self) -> int:
        """Log rows for each game of the large database. A scripted game makes about 30 moves."""
        return self.size(30, 10)

    def database(self, name: str) -> str:
        return f"sqlite:///{self.folder / name}.db"

    async def stocked(self, name: str, games: int, history: int) -> str:
        played = self.folder / "played.db"
        if not played.exists():
            async with running(self.database("models")) as rig, Hall.of(rig, 20) as hall:
                for _ in self.rounds("Games to copy", 20, 20):
                    await hall.round()
                stock.snapshot(hall.database, played)
        if not (file := self.folder / f"{name}.db").exists():
            with tqdm(desc=f"Storing {games:,} games", total=games, unit="game") as progress:
                await asyncio.to_thread(stock.stock, played, file, games, history)
                progress.update(games)
        return self.database(name)

    async def large(self) -> str:
        return await self.stocked("large", STORED, self.history)
