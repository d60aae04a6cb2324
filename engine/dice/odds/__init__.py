"""The chance of every total, counted in whole numbers, never sampled."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from itertools import accumulate

from engine.dice.arithmetic import CHOICES, FUNCTIONS, OPERATORS, Number
from engine.dice.odds.pools import Hands, PoolOdds, dealt, is_endless, kept_among, summed
from engine.dice.odds.ways import FRACTION_STEPS, Budget, TooMany, Ways
from engine.dice.roller import Cup
from engine.dice.systems import Throw
from engine.dice.terms import (
    Brackets,
    Call,
    Check,
    Computed,
    Dice,
    Group,
    Keep,
    Labelled,
    Negative,
    Operation,
    Pooled,
    Rank,
    Reroll,
    Term,
    dice_in,
)

_COSTS = {"+": 1, "-": 1, "*": 1, "//": 1}  # the other signs may work with fractions


@dataclass(frozen=True)
class Odds:
    ways: Ways  # from the lowest total to the highest
    out_of: int
    endless: bool  # dice explode, so totals go on past those listed

    def chance(self, wanted: Callable[[Number], bool]) -> Fraction:
        return Fraction(sum(n for total, n in self.ways.items() if wanted(total)), self.out_of)

    @property
    def mean(self) -> Fraction:
        return Fraction(sum(total * n for total, n in self.ways.items()), self.out_of)

    def quantile(self, share: Fraction) -> Number:
        """The lowest total that at least this share of rolls don't exceed."""
        needed = -(-share.numerator * self.out_of // share.denominator)
        so_far = zip(self.ways, accumulate(self.ways.values()), strict=True)
        return next(total for total, ways in so_far if ways >= needed)


def odds(term: Term) -> Odds:
    counter = _Counter()
    ways = counter.ways(term)
    if len(denominators := {total.denominator for total in ways}) > 1:
        # The mean of many different fractions is a sum of very long numbers.
        counter.spend(len(ways) * 4 * FRACTION_STEPS, 10 * len(denominators))
    endless = any(map(is_endless, dice_in(term)))
    return Odds({total: ways[total] for total in sorted(ways)}, sum(ways.values()), endless)


def outcome_odds(check: Check) -> dict[str, Fraction] | None:
    """The chance of each outcome of a named system, or None if there are too many to count."""
    counter, system = _Counter(), check.system

    def named(thrown: tuple[Number, tuple[int, ...]], bonus: Number) -> str:
        natural, faces = thrown
        total = natural + bonus if system.most is None else min(natural + bonus, system.most)
        outcome = system.outcome(Throw(total, natural, faces, check.number, check.difficulty))
        return str(outcome or "")

    try:
        if system.reads_faces:
            throws = counter.throws(check)
        else:
            throws = counter.changed(counter.ways(check.base), lambda total: (total, ()))
        ways = counter.combine(dict(sorted(throws.items())), named, counter.ways(check.bonus), 20)
    except TooMany:
        return None
    return {name: Fraction(n, sum(ways.values())) for name, n in ways.items() if name}


class _Counter(Budget):
    def ways(self, term: Term) -> Ways:
        match term:
            case Dice():
                return PoolOdds(self, term).totals()
            case Operation(left, sign, right):
                cost = _COSTS.get(sign, FRACTION_STEPS)
                return self.combine(self.ways(left), OPERATORS[sign], self.ways(right), cost)
            case Brackets(inner) | Labelled(inner):
                return self.ways(inner)
            case Negative(inner):
                return self.changed(self.ways(inner), lambda total: -total)
            case Call(name, arguments) if name in CHOICES:
                return self.folded(CHOICES[name], [self.ways(each) for each in arguments])
            case Call(name, arguments):
                return self.changed(self.ways(arguments[0]), FUNCTIONS[name], FRACTION_STEPS)
            case Computed():
                return self.computed(term)
            case Group():
                return self.group(term)
            case Pooled():
                return self.pooled(term)
            case _:
                return {term: 1}

    def folded(self, operation: Callable[[Number, Number], Number], parts: list[Ways]) -> Ways:
        return reduce(lambda so_far, part: self.combine(so_far, operation, part), parts or [{0: 1}])

    def computed(self, term: Computed) -> Ways:
        counts = self.ways(term.count)
        sides = {None: 1} if term.sides is None else self.ways(term.sides)
        return self.blend(
            (n * m, PoolOdds(self, term.given(count, each)).totals())
            for count, n in counts.items()
            for each, m in sides.items()
        )

    def group(self, group: Group) -> Ways:
        items = [self.ways(item) for item in group.items]
        worth = group.score.worth if group.score else None
        match group.steps:
            case ():
                worths = [self.changed(item, worth) if worth else item for item in items]
                return self.folded(OPERATORS["+"], worths)
            case (Keep((Rank("h" | "l" as end, 1),), False),) if items:
                best = self.folded(CHOICES["max" if end == "h" else "min"], items)
                return self.changed(best, worth) if worth else best
        return summed(self, self.kept(dealt(self, items), group.steps), worth)

    def pooled(self, term: Pooled) -> Ways:
        score, pools = term.score, dice_in(term.inner)
        each, once = (term.plus, 0) if score and score.success else (0, term.plus)
        worth = (lambda value: score.worth(value + each)) if score else None
        if not term.steps:
            totals = [PoolOdds(self, dice, worth).totals() for dice in pools]
            return self.folded(OPERATORS["+"], [*totals, {once: 1}])
        hands: Hands = {(): 1}
        for dice in pools:
            more = PoolOdds(self, dice).hands(dice.steps)
            hands = self.combine(hands, lambda held, new: tuple(sorted(held + new)), more, 5)
        return self.plus(summed(self, self.kept(hands, term.steps), worth), {once: 1})

    def kept(self, hands: Hands, steps: tuple[Keep, ...]) -> Hands:
        return reduce(lambda held, step: kept_among(self, held, step), steps, hands)

    def throws(self, check: Check) -> dict[tuple[Number, tuple[int, ...]], int]:
        """Each fall of a system's own dice, which never explode, with its total."""
        pools = dice_in(check.base) + dice_in(check.beside or 0)
        # A lone die that may be rerolled once gets a spare, which some falls leave unused.
        pools += [dice for dice in pools if any(isinstance(step, Reroll) for step in dice.steps)]
        falls: Hands = {(): 1}
        for dice in pools:
            places: Ways = dict(Counter(range(dice.sides)))
            falls = self.combine(falls, tuple.__add__, dealt(self, [places] * dice.count))

        def thrown(fall: tuple[Number, ...]) -> tuple[Number, tuple[int, ...]]:
            cup = Cup(map(int, fall))
            total = cup.roll(check.base).value
            cup.roll(check.beside or 0)
            return total, tuple(face for pool in cup.pools for face in pool.faces)

        return self.changed(falls, thrown, 20 + 4 * sum(dice.count for dice in pools))
