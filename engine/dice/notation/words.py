"""Plain words in notation, such as `adv` and `keep highest 3`. The words are data/words.toml."""

import re
import tomllib
from importlib.resources import files

from msgspec.structs import replace

from engine.dice.terms import (
    Brackets,
    Dice,
    Explode,
    FunctionCall,
    Keep,
    Labelled,
    Negative,
    Operation,
    Rank,
    Target,
    Term,
    dice_in,
)
from engine.language import Phrase

_LANGUAGES: list[dict[str, list[str]]] = [
    *tomllib.loads(files("engine.dice").joinpath("data/words.toml").read_text("utf-8")).values()
]
_NUMBERS = {word: n for each in _LANGUAGES for n, word in enumerate(each.get("numbers", ()), 1)}

LETTERS = {letter for each in _LANGUAGES for words in each.values() for letter in "".join(words)}


def any_of(*keys: str) -> str:
    """A regular expression for the words under these keys, in every language."""
    words = {word for each in _LANGUAGES for key in keys for word in each.get(key, ())}
    return f"(?:{'|'.join(map(re.escape, sorted(words, key=lambda word: (-len(word), word))))})"


_ENDS = r"(?![\w'’]|-[^\W\d]{2})"  # not within "dis-arm" or "one's"
_LAST = rf"(?= *(?:$|[-+*/)\]}},;#<>=!])| {any_of('against', 'difficulty', 'under')} -?[0-9])"
_COUNT = rf"(?:[0-9]+|{any_of('numbers')}){_ENDS}"

WORD = re.compile(
    rf",? (?:(?P<advantage>{any_of('advantage')})|(?P<disadvantage>{any_of('disadvantage')})"
    rf"|(?P<exploding>{any_of('exploding')}){_LAST}"
    rf"|(?:{any_of('keep')}|(?P<drop>{any_of('drop')}))(?: (?P<before>{_COUNT}))?"
    rf"(?: (?:(?P<lowest>{any_of('lowest')}|{any_of('low')}(?={_LAST}| {_COUNT}))"
    rf"|(?P<highest>{any_of('highest')}|{any_of('high')}(?={_LAST}| {_COUNT})))"
    rf"(?(before)|(?: (?P<after>{_COUNT}))?)|(?(before)(?:(?<=[0-9])|{_LAST})|(?!)))){_ENDS}"
)
ADVANTAGE = re.compile(any_of("advantage", "disadvantage"))
UNCLEAR = re.compile(
    rf"{any_of('unclear', 'keep', 'drop', 'exploding', 'plus', 'minus')} ?"
    rf"(?:[<>=]*[0-9]+s?|{any_of('numbers')})(?: ?(?:$|[-+*/;#]))"
    rf"|{any_of('unclear')}$|{any_of('unclear', 'drop')} [0-9]+s\b"
)
ABBREVIATIONS = {word for each in _LANGUAGES for word in each.get("abbreviations", ())}
# As in `vs 15`, `DC: 15`, `vs AC 15`, `vs 15 AC` and `under 45`.
TARGET = (
    rf"(?:(?P<under>{any_of('under')})"
    rf"|(?:{any_of('against')} )?(?P<difficulty>{any_of('difficulty')})|{any_of('against')})"
    rf":? ?(?P<number>-?[0-9]+)(?![\w%]|[.,][0-9])(?P<named_after> {any_of('difficulty')}\b)?"
)


def fits_here(dice: Dice, word: re.Match[str]) -> bool:
    """Whether a word straight after these dice is about them, and not a d20 further back."""
    return not (word["advantage"] or word["disadvantage"]) or dice.sides == 20


def applied(term: Term, word: re.Match[str]) -> Term | Phrase:
    """The term with the word applied to its dice, or else why it can't be."""
    pools = dice_in(term)
    twice = word["advantage"] or word["disadvantage"]
    if twice and len(pools) > 1:
        pools = [dice for dice in pools if dice.sides == 20]
    unclear = Phrase("I can't tell which dice this is for. Put it straight after them.")
    if len(pools) != 1:
        return unclear
    (dice,) = pools
    if any(isinstance(step, Explode if word["exploding"] else Keep) for step in dice.steps):
        return Phrase("These dice already have a modifier of this kind.")
    if word["exploding"]:
        if dice.reroll or dice.steps or len(set(dice.faces)) < 2:
            return Phrase("To explode these dice, type ! straight after them, as in 3d6!")
        changed = replace(dice, steps=(Explode((Target("=", dice.faces[-1]),)),))
    elif twice:
        if dice.count != 1 or any(isinstance(step, Explode) for step in dice.steps):
            return Phrase(
                "Advantage is for one plain die, as in d20+5 adv. For the better of two rolls, "
                "type {example}.",
                example="{2d6,2d6}kh1",
            )
        keep = Keep((Rank("h" if word["advantage"] else "l", 1),))
        changed = replace(dice, count=2, steps=(*dice.steps, keep))
    else:
        count = word["before"] or word["after"] or "1"
        number, drop = _NUMBERS.get(count) or int(count), bool(word["drop"])
        if problem := keeping_problem(dice.count, number, drop):
            return problem
        end = "l" if word["lowest"] or (drop and not word["highest"]) else "h"
        changed = replace(dice, steps=(*dice.steps, Keep((Rank(end, number),), drop)))
    swapped = _swapped(term, dice, changed)
    return unclear if swapped == term else swapped


def keeping_problem(count: int, number: int, drop: bool) -> Phrase | None:
    if 1 <= number <= count - drop:
        return None
    if not drop:
        return Phrase("You can keep from 1 to {most} of these dice.", most=count)
    if count == 1:
        return Phrase("That would drop the only die.")
    return Phrase("You can drop from 1 to {most} of these dice.", most=count - 1)


def _swapped(term: Term, old: Dice, new: Dice) -> Term:
    match term:
        case Operation(left, sign, right):
            return Operation(_swapped(left, old, new), sign, _swapped(right, old, new))
        case Brackets() | Negative() | Labelled():
            return replace(term, inner=_swapped(term.inner, old, new))
        case FunctionCall(name, arguments):
            return FunctionCall(name, tuple(_swapped(each, old, new) for each in arguments))
    return new if term is old else term
