"""The chance of every total, counted in whole numbers, never sampled."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from itertools import accumulate

from engine.dice.arithmetic import CHOICES, FUNCTIONS, OPERATORS, Number
from engine.dice.odds.pools import Hands, PoolOdds, dealt, is_endless, kept_among, summed
from engine.dice.odds.ways import Ways, blend, changed, combine, plus
from engine.dice.roller import Cup
from engine.dice.systems import SystemThrow
from engine.dice.terms import (
    Brackets,
    Computed,
    Dice,
    FunctionCall,
    Group,
    Keep,
    Labelled,
    Negative,
    Operation,
    Pooled,
    Rank,
    Reroll,
    SystemRoll,
    Term,
    dice_in,
)

MOST_DICE_READ = 14  # for outcomes that look at each face, where every fall of the dice is listed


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
    """Slow, and with no limit of its own: run it in a worker."""
    ways = _ways(term)
    endless = any(map(is_endless, dice_in(term)))
    return Odds({total: ways[total] for total in sorted(ways)}, sum(ways.values()), endless)


def outcome_odds(check: SystemRoll) -> dict[str, Fraction] | None:
    """The chance of each outcome of a named system, or None if it has too many dice."""
    system = check.system
    if system.reads_faces and sum(dice.count for dice in dice_in(check.base)) > MOST_DICE_READ:
        return None

    def named(thrown: tuple[Number, tuple[int, ...]], bonus: Number) -> str:
        natural, faces = thrown
        total = natural + bonus if system.most is None else min(natural + bonus, system.most)
        outcome = system.outcome(SystemThrow(total, natural, faces, check.number, check.difficulty))
        return str(outcome or "")

    throws = (
        _throws(check)
        if system.reads_faces
        else changed(_ways(check.base), lambda total: (total, ()))
    )
    ways = combine(dict(sorted(throws.items())), named, _ways(check.bonus))
    return {name: Fraction(n, sum(ways.values())) for name, n in ways.items() if name}


def _ways(term: Term) -> Ways:
    match term:
        case Dice():
            return PoolOdds(term).totals()
        case Operation(left, sign, right):
            return combine(_ways(left), OPERATORS[sign], _ways(right))
        case Brackets(inner) | Labelled(inner):
            return _ways(inner)
        case Negative(inner):
            return changed(_ways(inner), lambda total: -total)
        case FunctionCall(name, arguments) if name in CHOICES:
            return _folded(CHOICES[name], [_ways(each) for each in arguments])
        case FunctionCall(name, arguments):
            return changed(_ways(arguments[0]), FUNCTIONS[name])
        case Computed():
            return _computed(term)
        case Group():
            return _group(term)
        case Pooled():
            return _pooled(term)
        case _:
            return {term: 1}


def _folded(operation: Callable[[Number, Number], Number], parts: list[Ways]) -> Ways:
    return reduce(lambda so_far, part: combine(so_far, operation, part), parts or [{0: 1}])


def _computed(term: Computed) -> Ways:
    counts = _ways(term.count)
    sides = {None: 1} if term.sides is None else _ways(term.sides)
    return blend(
        (n * m, PoolOdds(term.given(count, each)).totals())
        for count, n in counts.items()
        for each, m in sides.items()
    )


def _group(group: Group) -> Ways:
    items = [_ways(item) for item in group.items]
    worth = group.score.worth if group.score else None
    match group.steps:
        case ():
            worths = [changed(item, worth) if worth else item for item in items]
            return _folded(OPERATORS["+"], worths)
        case (Keep((Rank("h" | "l" as end, 1),), False),) if items:
            best = _folded(CHOICES["max" if end == "h" else "min"], items)
            return changed(best, worth) if worth else best
    return summed(_kept(dealt(items), group.steps), worth)


def _pooled(term: Pooled) -> Ways:
    score, pools = term.score, dice_in(term.inner)
    each, once = (term.plus, 0) if score and score.success else (0, term.plus)
    worth = (lambda value: score.worth(value + each)) if score else None
    if not term.steps:
        totals = [PoolOdds(dice, worth).totals() for dice in pools]
        return _folded(OPERATORS["+"], [*totals, {once: 1}])
    hands: Hands = {(): 1}
    for dice in pools:
        more = PoolOdds(dice).hands(dice.steps)
        hands = combine(hands, lambda held, new: tuple(sorted(held + new)), more)
    return plus(summed(_kept(hands, term.steps), worth), {once: 1})


def _kept(hands: Hands, steps: tuple[Keep, ...]) -> Hands:
    return reduce(lambda held, step: kept_among(held, step), steps, hands)


def _throws(check: SystemRoll) -> dict[tuple[Number, tuple[int, ...]], int]:
    """Each fall of a system's own dice, which never explode, with its total."""
    pools = dice_in(check.base) + dice_in(check.beside or 0)
    # A lone die that may be rerolled once gets a spare, which some falls leave unused.
    pools += [dice for dice in pools if any(isinstance(step, Reroll) for step in dice.steps)]
    falls: Hands = {(): 1}
    for dice in pools:
        places: Ways = dict(Counter(range(dice.sides)))
        falls = combine(falls, tuple.__add__, dealt([places] * dice.count))

    def thrown(fall: tuple[Number, ...]) -> tuple[Number, tuple[int, ...]]:
        cup = Cup(map(int, fall))
        total = cup.roll(check.base).value
        cup.roll(check.beside or 0)
        return total, tuple(face for pool in cup.pools for face in pool.faces)

    return changed(falls, thrown)
