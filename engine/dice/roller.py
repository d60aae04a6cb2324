"""Rolls notation with the operating system's randomness."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from secrets import randbelow

from engine.dice.arithmetic import CHOICES, FUNCTIONS, OPERATORS, Number
from engine.dice.systems import SystemThrow
from engine.dice.terms import (
    MAX_DICE,
    Computed,
    Dice,
    Explode,
    Expression,
    FunctionCall,
    Group,
    Implode,
    Keep,
    Negative,
    Operation,
    Pick,
    Pooled,
    Reroll,
    RollRequest,
    Score,
    Step,
    Term,
    by_rank,
    matches,
    parts_of,
    picked,
)
from engine.language import Phrase
from engine.refusal import Refusal


@dataclass(slots=True, eq=False)
class Die:
    face: Number  # as it fell; for one of a group, its total
    value: Number  # after any compounding, penetrating, least or most
    kept: bool = True  # not if it was dropped or rerolled
    exploded: bool = False
    added: bool = False  # by an explosion
    taken_off: bool = False  # by an implosion
    worth: Number | None = None  # where a score says that it is not its value


@dataclass(slots=True)
class Pool:
    """Every die that one term threw."""

    dice: Dice
    thrown: list[Die]
    faces: list[int]  # of every throw, those compounded into a die too


@dataclass(slots=True)
class Rolled:
    """A term, and what came of it."""

    term: Term
    value: Number
    parts: Sequence["Rolled"] = ()
    thrown: Sequence[Die] = ()  # its dice, or a group's totals

    def within(self) -> Iterator["Rolled"]:
        yield self
        for part in self.parts:
            yield from part.within()


@dataclass(slots=True)
class RollResult:
    expression: Expression
    rolled: Rolled
    beside: Rolled | None
    pools: list[Pool]  # in the order that they were thrown

    @property
    def total(self) -> Number:
        return self.rolled.value

    @property
    def passed(self) -> bool | None:
        target = self.expression.target
        return target.met_by(self.total) if target else None

    @property
    def outcome(self) -> Phrase | None:
        if not (check := self.expression.check):
            return None
        base = next(each for each in self.rolled.within() if each.term is check.base)
        own = [*base.within(), *(self.beside.within() if self.beside else ())]
        faces = (
            int(die.face) for each in own if isinstance(each.term, Dice) for die in each.thrown
        )
        throw = SystemThrow(self.total, base.value, tuple(faces), check.number, check.difficulty)
        return check.system.outcome(throw)


def roll(request: RollRequest, cup: "Cup | None" = None) -> list[RollResult]:
    cup = cup or Cup()
    results = []
    for expression in request.expressions:
        for _ in range(expression.times):
            cup.pools = []
            rolled, check = cup.roll(expression.term), expression.check
            beside = cup.roll(check.beside) if check and check.beside else None
            results.append(RollResult(expression, rolled, beside, cup.pools))
    return results


def constant(term: Term) -> Number:
    """The value of a term that has no dice."""
    return Cup().roll(term).value


class Cup:
    """The dice of one command. Given the `throws` of another cup, it makes that roll again."""

    def __init__(self, throws: Iterable[int] | None = None) -> None:
        self.throws: list[int] = []
        self.pools: list[Pool] = []
        self._given = None if throws is None else iter(throws)
        self._left = MAX_DICE

    def roll(self, term: Term) -> Rolled:
        if type(term) is Dice:
            return self.pool(term, term, ())
        if type(term) is int or type(term) is Fraction:
            return Rolled(term, term)
        before = len(self.pools)
        parts = [self.roll(part) for part in parts_of(term)]
        values = [part.value for part in parts]
        match term:
            case Operation(_, sign):
                return Rolled(term, OPERATORS[sign](values[0], values[1]), parts)
            case Negative():
                return Rolled(term, -values[0], parts)
            case FunctionCall(name) if name in CHOICES:
                return Rolled(term, reduce(CHOICES[name], values), parts)
            case FunctionCall(name):
                return Rolled(term, FUNCTIONS[name](values[0]), parts)
            case Computed():
                sides = values[1] if term.sides is not None else None
                return self.pool(term, term.given(values[0], sides), parts)
            case Group(_, steps, score):
                totals = [Die(value, value) for value in values]
                for step in steps:
                    _keep(step, totals)
                return Rolled(term, _total(totals, score), parts, totals)
            case Pooled(_, plus, steps, score):
                dice = [die for pool in self.pools[before:] for die in pool.thrown]
                for step in steps:
                    _keep(step, dice)
                counted = score and score.success
                total = _total(dice, score, plus) if counted else _total(dice, score) + plus
                return Rolled(term, total, parts)
        return Rolled(term, values[0], parts)

    def pool(self, term: Term, dice: Dice, parts: Sequence[Rolled]) -> Rolled:
        self.pools.append(pool := Pool(dice, [], []))
        for _ in range(dice.count):
            self.land(pool, pool.thrown)
        for step in dice.steps:
            self.apply(step, pool)
        if dice.sort:
            pool.thrown.sort(key=lambda die: die.value, reverse=dice.sort == "sd")
        return Rolled(term, _total(pool.thrown, dice.score), parts, pool.thrown)

    def apply(self, step: Step, pool: Pool) -> None:
        match step:
            case Keep():
                _keep(step, pool.thrown)
            case Reroll():
                self.reroll(step, pool)
            case Explode(how="compound"):
                for die in _picked(step.pick, pool.thrown):
                    die.exploded = True
                    while True:
                        die.value += (face := self.land(pool, []).face)
                        if not matches(step.pick, face):
                            break
            case Explode():
                self.explode(step, pool)
            case Implode(pick):
                for die in _picked(pick, pool.thrown):
                    if not die.added:
                        self.land(pool, pool.thrown).taken_off = True
            case _:
                for die in _live(pool.thrown):
                    die.value = step.of(die.value)

    def reroll(self, step: Reroll, pool: Pool) -> None:
        chosen, thrown = set(_picked(step.pick, pool.thrown)), []
        for die in pool.thrown:
            thrown.append(die)
            again = die in chosen
            while again:
                die.kept, added = False, die.added
                die = self.land(pool, thrown)
                die.added = added
                again = not step.once and matches(step.pick, die.value)
        pool.thrown = thrown

    def explode(self, step: Explode, pool: Pool) -> None:
        left = 1 if step.how == "one" else MAX_DICE + 1 if step.most is None else step.most
        waiting = _picked(step.pick, pool.thrown)
        done: set[Die] = set()
        while waiting := waiting[:left]:
            left -= len(waiting)
            done.update(waiting)
            added = [self.land(pool, pool.thrown) for _ in waiting]
            for die, new in zip(waiting, added, strict=True):
                die.exploded = new.added = True
                new.value -= step.how == "penetrate"
            if step.how == "once":
                return
            if by_rank(step.pick):
                waiting = [die for die in _picked(step.pick, pool.thrown) if die not in done]
            else:
                waiting = [die for die in added if matches(step.pick, die.face)]

    def land(self, pool: Pool, onto: list[Die]) -> Die:
        """Throws a die until it stands."""
        onto.append(die := self.throw(pool))
        reroll = pool.dice.reroll
        while reroll and matches(reroll.pick, die.face):
            die.kept = False
            onto.append(die := self.throw(pool))
            if reroll.once:
                break
        return die

    def throw(self, pool: Pool) -> Die:
        if not self._left:
            raise Refusal(
                "With its explosions and rerolls, that went past the limit of {limit} dice. "
                "Roll fewer.",
                limit=MAX_DICE,
            )
        self._left -= 1
        faces = pool.dice.faces
        if self._given is not None:
            place = next(self._given)
        elif pool.dice.shape == "d66":
            place = 6 * randbelow(6) + randbelow(6)
        else:
            place = randbelow(len(faces))
        self.throws.append(place)
        pool.faces.append(face := faces[place])
        return Die(face, face)


def _live(dice: list[Die]) -> list[Die]:
    return [die for die in dice if die.kept and not die.taken_off]


def _picked(pick: Pick, dice: list[Die]) -> list[Die]:
    live = _live(dice)
    return [live[place] for place in picked(pick, [die.value for die in live])]


def _keep(step: Keep, dice: list[Die]) -> None:
    chosen = set(_picked(step.pick, dice))
    for die in _live(dice):
        die.kept = (die in chosen) != step.drop


def _total(dice: list[Die], score: Score | None, plus: Number = 0) -> Number:
    total: Number = 0
    for die in dice:
        if not die.kept:
            continue
        if die.taken_off:
            total -= die.value
        elif score:
            die.worth = score.worth(die.value + plus)
            total += die.worth
            if not score.success and die.worth == die.value:
                die.worth = None
        else:
            total += die.value
    return total
