"""The chances of one pool of dice.

Most steps treat each die alone, so one die is worked out and added up. Keeping the highest or
lowest has a method of its own. For anything else, every hand of faces is listed.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import reduce
from itertools import accumulate
from math import comb
from operator import sub

from engine.dice.arithmetic import Number
from engine.dice.odds.ways import UNLIKELY, Ways, blend, changed, combine, plus
from engine.dice.terms import (
    Clamp,
    Dice,
    Explode,
    Implode,
    Keep,
    Pick,
    Rank,
    Reroll,
    Step,
    by_rank,
    matches,
    picked,
)
from engine.refusal import Refusal

Hand = tuple[Number, ...]  # from low to high
Hands = dict[Hand, int]
Worth = Callable[[Number], Number]


class PoolOdds:
    def __init__(self, dice: Dice, worth: Worth | None = None) -> None:
        self.dice = dice
        self.worth = worth or (dice.score.worth if dice.score else None)
        self.fresh: Ways = dict(Counter(dice.faces))  # a die as it lands
        if dice.reroll:
            self.fresh = self.turned(self.fresh, dice.reroll)

    def totals(self) -> Ways:
        dice, steps = self.dice, self.dice.steps
        if not dice.count:
            return {0: 1}
        if not (steps or dice.reroll or self.worth) and isinstance(dice.faces, range):
            return self.plain()
        together = [place for place, step in enumerate(steps) if _looks_at_others(step)]
        if not together:
            return self.several(self.alone(self.fresh, steps), dice.count)
        last = together[-1]
        if last == len(steps) - 1 and all(map(_turns_one_die, steps[:last])):
            match steps[last]:
                case Keep((Rank("h" | "l" as end, number),), drop):
                    values = self.fresh
                    for step in steps[:last]:
                        values = self.turned(values, step)
                    wanted = max(dice.count - number, 0) if drop else min(number, dice.count)
                    return self.kept(values, wanted, highest=(end == "h") != drop)
        hands, later = self.hands(steps[: last + 1]), steps[last + 1 :]
        if not later:
            return summed(hands, self.worth)
        if any(isinstance(step, Implode) for step in later) and any(
            isinstance(step, Explode) for step in steps[:last]
        ):
            raise _unworkable()
        alone = {value: self.alone({value: 1}, later) for value in set().union(*hands)}
        return blend((n, self.added(alone[v] for v in hand)) for hand, n in hands.items())

    def added(self, dice: Iterable[Ways]) -> Ways:
        return reduce(plus, dice, {0: 1})

    def plain(self) -> Ways:
        """Each new die sums a sliding window, which is far cheaper than pairing totals."""
        count, sides = self.dice.count, self.dice.sides
        ways, padding = [1], [0] * (sides - 1)
        for _ in range(count):
            sums = list(accumulate(ways + padding))
            ways = list(map(sub, sums, [0, *padding, *sums]))
        return dict(enumerate(ways, count * self.dice.faces[0]))

    def several(self, one: Ways, count: int) -> Ways:
        ways = one
        for _ in range(count - 1):
            ways = plus(ways, one)
            if is_endless(self.dice):
                negligible = sum(ways.values()) // UNLIKELY
                ways = {total: n for total, n in ways.items() if n > negligible}
        return ways

    def split(self, values: Ways, pick: Pick) -> tuple[Ways, Ways]:
        """The values that are picked, and the others."""
        hit = {value: n for value, n in values.items() if matches(pick, value)}
        return hit, {value: n for value, n in values.items() if value not in hit}

    def either(self, *cases: tuple[Ways, Callable[[Ways], Ways]]) -> Ways:
        """What becomes of each part of a die's values, weighed by the size of that part."""
        return blend((sum(part.values()), then(part)) for part, then in cases if part)

    def turned(self, values: Ways, step: Step) -> Ways:
        """A die's values after a step that leaves it one die."""
        if isinstance(step, Clamp):
            return changed(values, step.of)
        hit, missed = self.split(values, step.pick)
        again, stops = self.split(self.fresh, step.pick)
        if isinstance(step, Reroll):
            new = self.fresh if step.once else stops
            if not new:
                raise _unworkable()
            if not step.once and values is self.fresh:
                return new
            return self.either((missed, _same), (hit, lambda _: new))
        more = self.chain(again, stops, _same, _share(hit, values))
        return self.either((missed, _same), (hit, lambda part: plus(part, more)))

    def alone(self, values: Ways, steps: Sequence[Step]) -> Ways:
        """What a die with these values, and all that it sets off, adds to the total."""
        if not steps:
            return changed(values, self.worth) if self.worth else values
        step, later = steps[0], steps[1:]
        if _turns_one_die(step):
            return self.alone(self.turned(values, step), later)
        assert not isinstance(step, Clamp | Reroll)
        hit, missed = self.split(values, step.pick)

        def onward(part: Ways) -> Ways:
            return self.alone(part, later)

        if isinstance(step, Keep):
            kept, dropped = (missed, hit) if step.drop else (hit, missed)
            return self.either((kept, onward), (dropped, lambda _: {0: 1}))
        for_added = [each for each in later if not isinstance(each, Implode)]
        more = self.set_off(step, for_added, _share(hit, values))
        return self.either((missed, onward), (hit, lambda part: plus(onward(part), more)))

    def set_off(self, step: Explode | Implode, later: Sequence[Step], chance: Fraction) -> Ways:
        """What the dice that one die sets off add to the total."""
        if isinstance(step, Implode):
            return changed(self.fresh, lambda face: -face)
        if step.how == "once":
            return self.alone(self.fresh, later)
        less = step.how == "penetrate"
        return self.chain(
            *self.split(self.fresh, step.pick),
            lambda part: self.alone(changed(part, lambda face: face - less), later),
            chance,
        )

    def chain(
        self, again: Ways, stops: Ways, worth: Callable[[Ways], Ways], chance: Fraction
    ) -> Ways:
        """Throws until one stops, which start with this chance. Built from the last one back."""
        if not stops:
            raise _unworkable()
        if not again:
            return worth(stops)
        goes_on, ends = sum(again.values()), sum(stops.values())
        again, stops = worth(again), worth(stops)
        ways = blend([(goes_on, again), (ends, stops)])
        unfinished, out_of = goes_on * chance.numerator, (goes_on + ends) * chance.denominator
        while unfinished * UNLIKELY > out_of:
            ways = blend([(goes_on, plus(again, ways)), (ends, stops)])
            unfinished, out_of = unfinished * goes_on, out_of * (goes_on + ends)
        return ways

    def kept(self, faces: Ways, wanted: int, *, highest: bool) -> Ways:
        """Deal the faces out best first. Once enough dice are kept, the rest only multiply."""
        if not wanted:
            return {0: 1}
        count = self.dice.count
        worths = {face: self.worth(face) if self.worth else face for face in faces}
        done: Ways = defaultdict(int)
        dealt: dict[int, Ways] = {0: {0: 1}}  # by the number of dice that have a face so far
        worse = sum(faces.values())
        for face in sorted(faces, reverse=highest):
            worse -= faces[face]
            following: dict[int, Ways] = defaultdict(lambda: defaultdict(int))
            for used, totals in dealt.items():
                free, needed = count - used, wanted - used
                enough = (faces[face] + worse) ** free
                for showing in range(needed):
                    n = comb(free, showing) * faces[face] ** showing
                    enough -= n * worse ** (free - showing)
                    _pour(totals, showing * worths[face], n, following[used + showing])
                _pour(totals, needed * worths[face], enough, done)
            dealt = following
        return done

    def hands(self, steps: Sequence[Step]) -> Hands:
        """Every hand that the pool can hold after these steps."""
        values, steps = self.fresh, list(steps)
        while steps and _turns_one_die(steps[0]):
            values = self.turned(values, steps.pop(0))
        hands = dealt([values] * self.dice.count)
        for step in steps:
            if isinstance(step, Keep):
                hands = kept_among(hands, step)
            else:
                hands = blend((n, self.after(hand, step)) for hand, n in hands.items())
        return hands

    def after(self, hand: Hand, step: Step) -> Hands:
        if _turns_one_die(step):
            return dealt([self.turned({value: 1}, step) for value in hand])
        if isinstance(step, Reroll):
            chosen = picked(step.pick, hand)
            rest = tuple(value for place, value in enumerate(hand) if place not in chosen)
            return dealt([self.fresh] * len(chosen), rest)
        if isinstance(step, Explode) and step.how in ("once", "one"):
            chosen = picked(step.pick, hand)[: 1 if step.how == "one" else None]
            return dealt([self.fresh] * len(chosen), hand)
        raise _unworkable()


def dealt(dice: Sequence[Ways], onto: Hand = ()) -> Hands:
    hands: Hands = {onto: 1}
    for die in dice:
        hands = combine(hands, lambda hand, value: tuple(sorted((*hand, value))), die)
    return hands


def kept_among(hands: Hands, step: Keep) -> Hands:
    def kept(hand: Hand) -> Hand:
        chosen = set(picked(step.pick, hand))
        return tuple(value for place, value in enumerate(hand) if (place in chosen) != step.drop)

    return changed(hands, kept)


def summed(hands: Hands, worth: Worth | None) -> Ways:
    return changed(hands, lambda hand: sum(map(worth, hand) if worth else hand))


def is_endless(dice: Dice) -> bool:
    return any(isinstance(step, Explode) and step.endless for step in dice.steps)


def _looks_at_others(step: Step) -> bool:
    if isinstance(step, Explode) and (step.how == "one" or step.most is not None):
        return True
    return not isinstance(step, Clamp) and by_rank(step.pick)


def _turns_one_die(step: Step) -> bool:
    compounds = isinstance(step, Explode) and step.how == "compound"
    return (compounds or isinstance(step, Clamp | Reroll)) and not _looks_at_others(step)


def _unworkable() -> Refusal:
    return Refusal(
        "I can't work out the odds of dice that both explode and drop, or that explode only so "
        "many times."
    )


def _share(part: Ways, whole: Ways) -> Fraction:
    return Fraction(sum(part.values()), sum(whole.values()))


def _same(ways: Ways) -> Ways:
    return ways


def _pour(totals: Ways, bonus: Number, times: int, into: Ways) -> None:
    for total, n in totals.items():
        into[total + bonus] += n * times
