"""The chance of every total, counted in whole numbers, never sampled."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from math import comb
from operator import add, sub

from engine.dice.terms import OPERATORS, Brackets, Dice, Negative, Operation, Term, dice_in
from engine.refusal import Refusal

Ways = dict[int, int]  # total: the number of equally likely ways to get it

STEPS = 400_000  # the work that one question may cost; a step is about one multiplication
UNLIKELY = 10**12  # totals of exploding dice are left out when rarer than one in this many


@dataclass(frozen=True)
class Odds:
    ways: Ways  # from the lowest total to the highest
    out_of: int
    endless: bool  # dice explode, so totals go on past those listed

    def chance(self, wanted: Callable[[int], bool]) -> Fraction:
        return Fraction(sum(n for total, n in self.ways.items() if wanted(total)), self.out_of)

    @property
    def mean(self) -> Fraction:
        return Fraction(sum(total * n for total, n in self.ways.items()), self.out_of)

    def quantile(self, share: Fraction) -> int:
        """The lowest total that at least this share of rolls don't exceed."""
        needed = -(-share.numerator * self.out_of // share.denominator)
        so_far = zip(self.ways, accumulate(self.ways.values()), strict=True)
        return next(total for total, ways in so_far if ways >= needed)


def odds(term: Term) -> Odds:
    ways = _Counter().ways(term)
    endless = any(dice.explode is not None for dice in dice_in(term))
    return Odds(dict(sorted(ways.items())), sum(ways.values()), endless)


class _Counter:
    def __init__(self) -> None:
        self.steps = STEPS

    def spend(self, steps: int, bits: int = 0) -> None:
        """Called before the work, so that what is too big is refused without doing it."""
        self.steps -= steps * (1 + bits // 1000)
        if self.steps < 0:
            raise Refusal(
                "That has too many outcomes to work out exactly. Try fewer dice or fewer sides: "
                "100d20 and 20d20kh10 both fit."
            )

    def ways(self, term: Term) -> Ways:
        match term:
            case Dice():
                return self.pool(term)
            case Operation(left, sign, right):
                return self.combine(self.ways(left), OPERATORS[sign], self.ways(right))
            case Brackets(inner):
                return self.ways(inner)
            case Negative(inner):
                return self.combine({0: 1}, sub, self.ways(inner))
            case _:
                return {term: 1}

    def combine(self, left: Ways, operation: Callable[[int, int], int], right: Ways) -> Ways:
        self.spend(len(left) * len(right), _bits(left) + _bits(right))
        ways: Ways = defaultdict(int)
        for first, first_ways in left.items():
            for second, second_ways in right.items():
                ways[operation(first, second)] += first_ways * second_ways
        return ways

    def pool(self, dice: Dice) -> Ways:
        self.spend(dice.sides * 3)
        faces = _faces(dice)
        if dice.keep:
            if dice.explode is not None:
                raise Refusal("I can't work out the odds of dice that both explode and drop.")
            return self.kept(dice, faces, dice.keep.span(dice.count))
        if not (dice.reroll or dice.success) and dice.explode is None:
            return self.plain(dice)
        one = _worth(dice, faces) if dice.explode is None else self.chain(dice, faces, dice.explode)
        ways = one
        for _ in range(dice.count - 1):
            ways = self.combine(ways, add, one)
            if dice.explode is not None:
                negligible = sum(ways.values()) // UNLIKELY
                ways = {total: n for total, n in ways.items() if n > negligible}
        return ways

    def plain(self, dice: Dice) -> Ways:
        """Each new die sums a sliding window, which is far cheaper than pairing totals."""
        self.spend(dice.count**2 * dice.sides // 4, dice.count * dice.sides.bit_length())
        ways, padding = [1], [0] * (dice.sides - 1)
        for _ in range(dice.count):
            sums = list(accumulate(ways + padding))
            ways = list(map(sub, sums, [0, *padding, *sums]))
        return dict(enumerate(ways, dice.count * dice.faces[0]))

    def chain(self, dice: Dice, faces: Ways, explode: int) -> Ways:
        """One die and all that it sets off, built from the last throw back to the first."""
        again = _worth(dice, {face: n for face, n in faces.items() if face >= explode})
        stop = _worth(dice, {face: n for face, n in faces.items() if face < explode})
        throw, explodes = sum(faces.values()), sum(again.values())
        ways, out_of, unfinished = _worth(dice, faces), throw, explodes
        while unfinished * UNLIKELY > out_of:
            ways = self.combine(again, add, ways)
            self.spend(len(stop), out_of.bit_length())
            for total, n in stop.items():
                ways[total] += n * out_of
            out_of, unfinished = out_of * throw, unfinished * explodes
        return ways

    def kept(self, dice: Dice, faces: Ways, span: range) -> Ways:
        """Deal the faces out best first. Once enough dice are kept, the rest only multiply."""
        wanted = len(span)
        spread = 1 if dice.success else dice.sides
        self.spend(
            dice.sides * wanted**2 * (6 + spread * (wanted - 1) // 12),
            2 * dice.count * sum(faces.values()).bit_length(),
        )
        done: Ways = defaultdict(int)
        dealt: dict[int, Ways] = {0: {0: 1}}  # by the number of dice that have a face so far
        worse = sum(faces.values())
        for face in sorted(faces, reverse=span.start > 0):
            worse -= faces[face]
            worth = dice.worth(face)
            following: dict[int, Ways] = defaultdict(lambda: defaultdict(int))
            for used, totals in dealt.items():
                free, needed = dice.count - used, wanted - used
                enough = (faces[face] + worse) ** free
                for showing in range(needed):
                    n = comb(free, showing) * faces[face] ** showing
                    enough -= n * worse ** (free - showing)
                    _pour(totals, showing * worth, n, following[used + showing])
                _pour(totals, needed * worth, enough, done)
            dealt = following
        return done


def _pour(totals: Ways, plus: int, times: int, into: Ways) -> None:
    for total, n in totals.items():
        into[total + plus] += n * times


def _faces(dice: Dice) -> Ways:
    """The face that one die ends on, after its rerolls."""
    if not dice.reroll:
        return dict.fromkeys(dice.faces, 1)
    stands = dict.fromkeys((f for f in dice.faces if not dice.reroll.target.met_by(f)), 1)
    if not dice.reroll.once:
        return stands
    rerolled = dice.sides - len(stands)
    return {face: rerolled + dice.sides * (face in stands) for face in dice.faces}


def _worth(dice: Dice, faces: Ways) -> Ways:
    ways: Ways = defaultdict(int)
    for face, n in faces.items():
        ways[dice.worth(face)] += n
    return ways


def _bits(ways: Ways) -> int:
    return max(ways.values()).bit_length()
