"""What dice notation means. Each term prints as notation that reads back as itself."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from engine.refusal import Refusal

MAX_LENGTH = 200
MAX_DICE = 1_000
MAX_SIDES = 10_000
MAX_DEPTH = 10
MAX_ROLLS = 20

COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    "=": operator.eq,
}


def _divide(left: int, right: int) -> int:
    if right == 0:
        raise Refusal("That can divide by zero. Change what comes after the / sign.")
    return left // right


OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
}


@dataclass(frozen=True, slots=True)
class Target:
    comparison: str
    number: int

    def met_by(self, value: int) -> bool:
        return COMPARISONS[self.comparison](value, self.number)

    def __str__(self) -> str:
        return f"{self.comparison}{self.number}"


@dataclass(frozen=True, slots=True)
class Keep:
    how: str  # kh, kl, dh or dl
    number: int

    def span(self, dice: int) -> range:
        """The places that count, among this many dice sorted from low to high."""
        kept = self.number if self.how[0] == "k" else dice - self.number
        return range(dice - kept, dice) if self.how in ("kh", "dl") else range(kept)


@dataclass(frozen=True, slots=True)
class Reroll:
    target: Target
    once: bool


@dataclass(frozen=True, slots=True)
class Dice:
    """Dice of one kind. They are rerolled, exploded, kept, counted and sorted in that order."""

    count: int
    sides: int
    fate: bool = False
    reroll: Reroll | None = None
    explode: int | None = None  # this face or a higher one adds a die
    keep: Keep | None = None
    success: Target | None = None
    sort: str | None = None  # s or sd

    @property
    def faces(self) -> range:
        return range(-1, 2) if self.fate else range(1, self.sides + 1)

    def worth(self, face: int) -> int:
        return int(self.success.met_by(face)) if self.success else face

    def __str__(self) -> str:
        text = f"{self.count}d{'F' if self.fate else self.sides}"
        if self.reroll:
            text += ("ro" if self.reroll.once else "rr") + str(self.reroll.target).lstrip("=")
        if self.explode is not None:
            text += "!" if self.explode == self.faces[-1] else f"!{self.explode}"
        if self.keep:
            text += f"{self.keep.how}{self.keep.number}"
        return f"{text}{self.success or ''}{self.sort or ''}"


@dataclass(frozen=True, slots=True)
class Brackets:
    inner: "Term"

    def __str__(self) -> str:
        return f"({self.inner})"


@dataclass(frozen=True, slots=True)
class Negative:
    inner: "Term"

    def __str__(self) -> str:
        return f"-{self.inner}"


@dataclass(frozen=True, slots=True)
class Operation:
    left: "Term"
    sign: str
    right: "Term"

    def __str__(self) -> str:
        return f"{self.left}{self.sign}{self.right}"


Term = int | Dice | Brackets | Negative | Operation


def dice_in(term: Term) -> Iterator[Dice]:
    match term:
        case Dice():
            yield term
        case Brackets(inner) | Negative(inner):
            yield from dice_in(inner)
        case Operation(left, _, right):
            yield from dice_in(left)
            yield from dice_in(right)


@dataclass(frozen=True, slots=True)
class Expression:
    term: Term
    target: Target | None = None  # for the total
    times: int = 1

    @property
    def counts_successes(self) -> bool:
        return any(dice.success for dice in dice_in(self.term))

    @property
    def once(self) -> str:
        """The notation for a single roll of it."""
        return f"{self.term}{self.target or ''}"

    def __str__(self) -> str:
        return self.once if self.times == 1 else f"{self.times}x{self.once}"


@dataclass(frozen=True, slots=True)
class Request:
    """All that somebody typed."""

    expressions: tuple[Expression, ...]
    comment: str = ""
    doubtful: bool = False  # the comment has no # and holds something that looks like notation

    @property
    def notation(self) -> str:
        return ";".join(map(str, self.expressions))
