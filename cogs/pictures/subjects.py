"""What a picture can be asked to show."""

from typing import NamedTuple

MOST_DICE = 12


class Thrown(NamedTuple):
    sides: int
    face: int
    kept: bool = True
    fate: bool = False


class RatedDie(NamedTuple):
    """One d10 of a Dreamchaser check, and what it was rolled against."""

    label: str  # such as "Imagine" or "Lockpicking"
    rating: int
    face: int
    success: bool


class Stop(NamedTuple):
    text: str
    done: bool


class Bar(NamedTuple):
    label: str
    chance: float
    wanted: bool = True  # the others are drawn hollow
