"""Rolls notation with the operating system's randomness."""

from dataclasses import dataclass
from secrets import randbelow

from engine.dice.terms import (
    MAX_DICE,
    OPERATORS,
    Brackets,
    Dice,
    Expression,
    Negative,
    Operation,
    Request,
    Term,
)
from engine.refusal import Refusal


@dataclass(slots=True)
class Die:
    face: int
    kept: bool = True  # not if it was dropped or rerolled
    exploded: bool = False


@dataclass(slots=True)
class Pool:
    """Every die that one term threw."""

    dice: Dice
    thrown: list[Die]


@dataclass(slots=True)
class Result:
    expression: Expression
    total: int
    pools: list[Pool]  # in the order of the notation

    @property
    def passed(self) -> bool | None:
        target = self.expression.target
        return target.met_by(self.total) if target else None


def roll(request: Request) -> list[Result]:
    cup = _Cup()
    results = []
    for expression in request.expressions:
        for _ in range(expression.times):
            pools: list[Pool] = []
            results.append(Result(expression, cup.value(expression.term, pools), pools))
    return results


class _Cup:
    """The dice that one command may still throw."""

    def __init__(self) -> None:
        self.left = MAX_DICE

    def value(self, term: Term, pools: list[Pool]) -> int:
        match term:
            case Dice():
                thrown = self.pool(term)
                pools.append(Pool(term, thrown))
                return sum(term.worth(die.face) for die in thrown if die.kept)
            case Operation(left, sign, right):
                return OPERATORS[sign](self.value(left, pools), self.value(right, pools))
            case Brackets(inner):
                return self.value(inner, pools)
            case Negative(inner):
                return -self.value(inner, pools)
            case _:
                return term

    def pool(self, dice: Dice) -> list[Die]:
        thrown = []
        owed = dice.count
        while owed:
            die = self.throw(dice)
            while dice.reroll and dice.reroll.target.met_by(die.face):
                thrown.append(Die(die.face, kept=False))
                die = self.throw(dice)
                if dice.reroll.once:
                    break
            die.exploded = dice.explode is not None and die.face >= dice.explode
            thrown.append(die)
            if not die.exploded:
                owed -= 1
        if dice.keep:
            ranked = sorted((die for die in thrown if die.kept), key=_face)
            span = dice.keep.span(len(ranked))
            for place, die in enumerate(ranked):
                die.kept = place in span
        if dice.sort:
            thrown.sort(key=_face, reverse=dice.sort == "sd")
        return thrown

    def throw(self, dice: Dice) -> Die:
        if not self.left:
            raise Refusal(
                f"With its explosions and rerolls, that went past the limit of {MAX_DICE:,} "
                "dice. Roll fewer."
            )
        self.left -= 1
        return Die(randbelow(dice.sides) + (-1 if dice.fate else 1))


def _face(die: Die) -> int:
    return die.face
