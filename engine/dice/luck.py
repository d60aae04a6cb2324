"""Somebody's dice so far, beside what fair dice give."""

from collections.abc import Iterable
from math import erfc, sqrt

from msgspec import Struct

COUNTED = (4, 6, 8, 10, 12, 20, 100)  # the kinds of dice that are tallied


class Tally(Struct, array_like=True):
    dice: int = 0
    pips: int = 0
    lowest: int = 0  # how many showed a 1
    highest: int = 0  # and how many their top face


class Luck(Struct):
    tallies: dict[int, Tally] = {}  # by sides

    def count(self, sides: int, faces: Iterable[int]) -> None:
        if sides not in COUNTED:
            return
        tally = self.tallies.setdefault(sides, Tally())
        for face in faces:
            tally.dice += 1
            tally.pips += face
            tally.lowest += face == 1
            tally.highest += face == sides

    def add(self, other: "Luck") -> "Luck":
        for sides, more in other.tallies.items():
            tally = self.tallies.setdefault(sides, Tally())
            tally.dice += more.dice
            tally.pips += more.pips
            tally.lowest += more.lowest
            tally.highest += more.highest
        return self

    @property
    def dice(self) -> int:
        return sum(tally.dice for tally in self.tallies.values())

    @property
    def percentile(self) -> float:
        """The share of fair runs that come out lower, by the normal curve."""
        above = sum(
            (tally.pips - tally.dice * (sides + 1) / 2) / sqrt((sides**2 - 1) / 12)
            for sides, tally in self.tallies.items()
        )
        return erfc(-above / sqrt(2 * self.dice)) / 2
