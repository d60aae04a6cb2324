"""The chance of winning from the end of each turn. `python -m benchmarks prospects` makes them."""

from functools import cache
from importlib.resources import files

from msgspec import Struct

from engine.codec import decode
from engine.skate.model.terms import AWAKE

# Anything beyond these is looked up as the nearest that there is.
TURNS = 12
HELD = 3
SCRIES = 2
DEALT = 3
WHOLE = 10_000  # chances are stored as parts of this


class Prospects(Struct, frozen=True, array_like=True):
    """The chances of winning from each position at the end of one turn."""

    copyable: tuple[tuple[float, int, int], ...]
    waking: tuple[int, ...]  # by Wakefulness, from 10 up
    # By the cards dealt to the other Alter, on the turns where that counts, then by `place`.
    sleeping: dict[int, tuple[int, ...]]

    def chance(self, wakefulness: int, held: int, scries: int, seen: bool, dealt: int) -> int:
        if wakefulness >= AWAKE:
            return self.waking[min(wakefulness - AWAKE, len(self.waking) - 1)]
        row = self.sleeping.get(min(dealt, DEALT)) or self.sleeping[0]
        return row[place(wakefulness, held, scries, seen)]


def place(wakefulness: int, held: int, scries: int, seen: bool) -> int:
    return (
        (wakefulness * (HELD + 1) + min(held, HELD)) * (SCRIES + 1) + min(scries, SCRIES)
    ) * 2 + seen


@cache
def _table() -> tuple[Prospects, ...]:
    data = files("engine.skate").joinpath("data/prospects.json").read_bytes()
    table: tuple[Prospects, ...] = decode(data, tuple[Prospects, ...])
    return table


def prospects(turn: int) -> Prospects:
    return _table()[known_turn(turn) - 1]


def known_turn(turn: int) -> int:
    """A late turn counts as the last one known that is also at home, or also away."""
    return min(turn, TURNS - turn % 2)
