"""How a roll was read, in a few words, so that no reading is a surprise."""

from collections.abc import Iterator
from functools import lru_cache

from engine.dice.arithmetic import COMPARISONS
from engine.dice.terms import (
    Brackets,
    Clamp,
    Computed,
    Dice,
    Explode,
    Expression,
    FunctionCall,
    Group,
    Highlight,
    Implode,
    Keep,
    Operation,
    Pick,
    Pooled,
    Rank,
    Reroll,
    RollRequest,
    Score,
    Step,
    Target,
    Term,
    by_rank,
    parts_of,
)
from engine.language import Phrase, Plural, current, joined

_SIGNS = {
    "//": Phrase("dividing and rounding down"),
    "quotient": Phrase("dividing to a whole number"),
    "/": Phrase("dividing exactly"),
    "**": Phrase("to a power"),
    **dict.fromkeys(("%", "remainder"), Phrase("taking the remainder")),
    **dict.fromkeys(COMPARISONS, Phrase("1 if the comparison holds, or else 0")),
}
_CALLS = {
    "floor": Phrase("rounded down"),
    "ceil": Phrase("rounded up"),
    "round": Phrase("rounded to the nearest"),
    "trunc": Phrase("cut to a whole number"),
    "abs": Phrase("without its sign"),
    "min": Phrase("taking the lowest"),
    "max": Phrase("taking the highest"),
}


def reading(request: RollRequest) -> str:
    """Nothing for plain dice."""
    return _worded(request.expressions, current())


@lru_cache(maxsize=512)
def _worded(expressions: tuple[Expression, ...], language: str) -> str:
    clauses = (str(clause) for each in expressions for clause in _of_expression(each))
    return ", ".join(dict.fromkeys(clauses))


def aim(target: Target) -> Phrase:
    number = target.number
    return {
        ">=": Phrase("{number} or more", number=number),
        "<=": Phrase("{number} or less", number=number),
        ">": Phrase("more than {number}", number=number),
        "<": Phrase("less than {number}", number=number),
        "=": Phrase("exactly {number}", number=number),
        "%": Phrase("odd numbers") if number else Phrase("even numbers"),
    }[target.comparison]


def _of_expression(expression: Expression) -> Iterator[Phrase | str]:
    if expression.times > 1:
        yield Plural("{n} time", "{n} times", expression.times)
    if check := expression.check:
        yield check.system.title
        yield from [check.system.reading] if check.system.reading else _of_term(check.base)
        yield from _of_term(check.bonus)
        if check.advantage > 0:
            yield Phrase("adding an advantage die")
        elif check.advantage < 0:
            yield Phrase("taking off a disadvantage die")
        if check.difficulty is not None:
            yield Phrase("against {number}", number=check.difficulty)
        return
    yield from _of_term(expression.term)
    if expression.target:
        yield Phrase("needing a total of {aim}", aim=aim(expression.target))


def _of_term(term: Term) -> Iterator[Phrase]:
    for part in parts_of(term):
        yield from _of_term(part)
    match term:
        case Dice():
            yield from _of_dice(term)
        case Computed():
            yield Phrase("rolling first for which dice to throw")
            yield from _of_dice(term.dice)
        case Group(_, steps, score):
            if steps or score:
                yield Phrase("comparing totals")
            yield from map(_of_step, steps)
            yield from _of_score(score)
        case Pooled(_, plus, steps, score):
            yield Phrase("as one pool")
            yield from map(_of_step, steps)
            if plus and score and score.success:
                yield Phrase("adding {number} to each die", number=plus)
            yield from _of_score(score)
        case Operation(_, sign) if sign in _SIGNS:
            yield _SIGNS[sign]
        case Brackets(margin=True):
            yield Phrase("as a margin of success")
        case FunctionCall(name):
            yield _CALLS[name]


def _of_dice(dice: Dice) -> Iterator[Phrase]:
    if dice.shape == "d66":
        yield Phrase("two d6 as tens and units")
    elif dice.shape == "coin":
        yield Phrase("coins, with 1 for heads")
    elif dice.shape == "listed":
        yield Phrase("with faces from {low} to {high}", low=dice.faces[0], high=dice.faces[-1])
    yield from map(_of_step, (dice.reroll, *dice.steps) if dice.reroll else dice.steps)
    yield from _of_score(dice.score)
    yield from map(_of_mark, dice.marks)
    if dice.sort:
        yield Phrase("sorted")


def _which(pick: Pick) -> str:
    return joined(map(_picks, pick), either=not by_rank(pick)) or str(Phrase("the top face"))


def _picks(each: Target | Rank) -> Phrase | int:
    if isinstance(each, Target):
        return each.number if each.comparison == "=" else aim(each)
    if each.number == 1:
        return {
            "h": Phrase("the highest"),
            "l": Phrase("the lowest"),
            "m": Phrase("the middle one"),
        }[each.end]
    return {
        "h": Phrase("the highest {number}", number=each.number),
        "l": Phrase("the lowest {number}", number=each.number),
        "m": Phrase("the middle {number}", number=each.number),
    }[each.end]


def _of_step(step: Step) -> Phrase:
    if isinstance(step, Clamp):
        if step.least:
            return Phrase("each die at least {number}", number=step.number)
        return Phrase("each die at most {number}", number=step.number)
    which = _which(step.pick)
    match step:
        case Keep(pick, drop=False) if by_rank(pick):
            return Phrase("keeping {which}", which=which)
        case Keep(pick) if by_rank(pick):
            return Phrase("dropping {which}", which=which)
        case Keep(drop=False):
            return Phrase("keeping only those that show {which}", which=which)
        case Keep():
            return Phrase("dropping those that show {which}", which=which)
        case Reroll(once=True):
            return Phrase("rerolling {which} once", which=which)
        case Reroll():
            return Phrase("rerolling {which} until it is something else", which=which)
        case Implode():
            return Phrase("taking off a die for each {which}", which=which)
        case Explode(most=int(most)):
            return Phrase("exploding on {which}, adding {most} at most", which=which, most=most)
    return {
        "again": Phrase("exploding on {which}", which=which),
        "once": Phrase("exploding once on {which}", which=which),
        "one": Phrase("adding one die if any is {which}", which=which),
        "compound": Phrase("exploding on {which} into the same die", which=which),
        "penetrate": Phrase("exploding on {which} with each extra die less 1", which=which),
    }[step.how]


def _of_score(score: Score | None) -> Iterator[Phrase]:
    if not score:
        return
    if score.success and score.of_failures:
        yield Phrase("counting {aim} as failures", aim=aim(score.success))
    elif score.success:
        yield Phrase("counting {aim}", aim=aim(score.success))
    if score.double:
        yield Phrase("{aim} counting twice", aim=aim(score.double))
    if score.failure:
        yield Phrase("{which} counting as −1", which=_picks(score.failure))
    if score.subtracted:
        yield Phrase("subtracting dice that show {which}", which=_picks(score.subtracted))


def _of_mark(mark: Highlight) -> Phrase:
    which = _picks(mark.target)
    return {
        "critical": Phrase("marking {which} as a critical", which=which),
        "fumble": Phrase("marking {which} as a fumble", which=which),
        "botch": Phrase("marking {which} as a botch", which=which),
    }[mark.kind]
