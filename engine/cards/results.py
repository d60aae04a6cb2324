"""The dice, and the names of other tables, inside a table's result."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from engine.cards.numbers import SUM, notation
from engine.dice.notation import parse, read
from engine.dice.notation.scanner import plain
from engine.dice.roller import Cup, roll
from engine.dice.terms import MAX_DICE, RollRequest, dice_in
from engine.language import Phrase
from engine.refusal import Refusal
from engine.words import tidy

Reading = Callable[[str], RollRequest]

LONGEST_RESULT = 2000
MOST_ROLLS = 20  # inside one result

# An emoji's name and a link are matched only so that no dice are found in them.
_INSIDE = re.compile(rf"<a?:\w+:\d+>|https?://\S+|\[\[(?P<any>[^\[\]]+)\]\]|(?P<sum>{SUM})")


class Piece(NamedTuple):
    """Part of a result, as it was written."""

    text: str
    total: str | None = None  # if it is dice
    table: str | None = None  # if it may name another table


def checked(written: str) -> str:
    text = tidy(written, Phrase("A result"), LONGEST_RESULT)
    rolls = [request for _, request in _parts(text, parse) if request]
    if len(rolls) > MOST_ROLLS:
        raise Refusal("A result can have at most {limit} rolls in it.", limit=MOST_ROLLS)
    expressions = [each for request in rolls for each in request.expressions]
    if sum(each.times * d.count for each in expressions for d in dice_in(each.term)) > MAX_DICE:
        raise Refusal("One command can roll at most {limit} dice.", limit=MAX_DICE)
    return text


def rolled(text: str) -> Iterator[Piece]:
    cup = Cup()  # with one cup, the limit on dice holds for the whole result
    for piece, request in _parts(text, read):  # What is saved is never asked about again.
        totals = [result.total for result in roll(request, cup)] if request else []
        shown = (str(n) if n == int(n) else f"{float(n):.10g}" for n in totals)
        yield piece._replace(total=", ".join(shown) or None)


def _parts(text: str, reading: Reading) -> Iterator[tuple[Piece, RollRequest | None]]:
    done = 0
    for found in _INSIDE.finditer(plain(text)):
        if not found.lastgroup:
            continue
        yield Piece(text[done : found.start()]), None
        done = found.end()
        written = text[slice(*found.span(found.lastgroup))]
        if found["sum"]:
            yield Piece(written), reading(notation(found["sum"]))
        elif request := _bracketed(written, reading):
            yield Piece(written), request
        else:
            yield Piece(f"[[{written}]]", table=written), None
    yield Piece(text[done:]), None


def _bracketed(written: str, reading: Reading) -> RollRequest | None:
    """The roll in double brackets, or None if they hold a name."""
    try:
        return reading(written)
    except Refusal:
        if re.match(SUM, plain(written)):
            raise
        return None
