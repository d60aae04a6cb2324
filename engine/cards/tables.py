"""Random tables: one row for each range of a roll."""

import re
from fractions import Fraction
from itertools import accumulate, groupby
from math import gcd, lcm
from typing import Annotated

from msgspec import Meta, Struct

from engine.cards.entries import MOST_ENTRIES, ParsedEntry, ParsedList, as_cell, as_line, entries_in
from engine.cards.numbers import Span, spans_of
from engine.cards.results import Piece, checked, rolled
from engine.dice.notation import parse_clean
from engine.dice.odds import Odds, odds
from engine.dice.roller import roll
from engine.dice.terms import MAX_SIDES
from engine.files import on_line
from engine.language import Phrase
from engine.refusal import Refusal
from engine.spreadsheets.delimited import csv_bytes
from engine.spreadsheets.model import Inquiry, Sheet
from engine.words import Words

MOST_TEXT = 300_000  # characters in all

_D66 = "d66"
_FLAT_D66 = "ceil(d132/2)"  # To `/roll`, a d66 is two d6 as tens and units.


class Row(Struct, frozen=True):
    low: int
    high: int
    text: Words


class Table(Struct, frozen=True):
    rows: Annotated[tuple[Row, ...], Meta(max_length=MOST_ENTRIES)]
    dice: str
    numbered: bool  # its author wrote the ranges; otherwise they were made from weights

    @property
    def size(self) -> int:
        return len(self.rows)

    @property
    def notation(self) -> str:
        return _notation(self.dice, self.rows[0].low)

    @property
    def die(self) -> str:
        """Its dice, as they are shown."""
        return "1–66" if self.notation == _FLAT_D66 else self.dice

    def as_text(self) -> str:
        if self.numbered:
            return "\n".join([self.dice, *(f"{span(row)}: {row.text}" for row in self.rows)])
        return "\n".join(as_line(row.text, row.high - row.low + 1) for row in self.rows)

    def as_csv(self) -> bytes:
        if self.numbered:  # a spreadsheet would make a date of `1-3`
            rows = [(span(row, " to "), row.text) for row in self.rows]
        else:
            rows = [(as_cell(row.text, row.high - row.low + 1), row.text) for row in self.rows]
        return csv_bytes([(self.dice if self.numbered else "Weight", "Result"), *rows])


def span(row: Row, between: str = "-") -> str:
    if row.low == row.high:
        return str(row.low)
    return f"{row.low}{' to ' if row.low < 0 else between}{row.high}"


def roll_on(table: Table) -> tuple[int, list[Piece]]:
    number = int(roll(parse_clean(table.notation))[0].total)
    row = next(row for row in table.rows if row.low <= number <= row.high)
    return number, list(rolled(row.text))


def chances(table: Table) -> list[Fraction]:
    """Of each row. Many dice make this slow."""
    found = _odds(table.notation)
    ways = (sum(found.ways.get(n, 0) for n in range(r.low, r.high + 1)) for r in table.rows)
    return [Fraction(count, found.out_of) for count in ways]


def table_of(sheet: Sheet, inquiry: Inquiry, author: int, before: Table | None = None) -> Table:
    """Results that were in it `before` keep their author."""
    found = entries_in(sheet, inquiry, is_deck=False)
    entries = found.entries
    if sum(len(entry.name) + len(entry.text) for entry in entries) > MOST_TEXT:
        raise Refusal("A table can have at most {limit} characters in all.", limit=MOST_TEXT)
    has_rolls = any(entry.roll for entry in entries)
    dice, owners = _by_roll(found, inquiry) if has_rolls else _by_weight(found)
    old = {str(row.text): row.text for row in (before.rows if before else ())}
    texts = [old.get(text) or Words(text, author) for text in map(_result, entries)]
    rows = []
    for place, run in groupby(sorted(owners), owners.get):
        totals = list(run)
        rows.append(Row(totals[0], totals[-1], texts[place or 0]))
    if len(rows) > MOST_ENTRIES:
        raise Refusal("There can be at most {limit} entries.", limit=MOST_ENTRIES)
    return Table(tuple(rows), dice, has_rolls or bool(found.dice))


def _result(entry: ParsedEntry) -> str:
    with on_line(entry.line):
        return checked(f"{entry.name}: {entry.text}" if entry.text else entry.name)


def _notation(dice: str, lowest: int) -> str:
    return _FLAT_D66 if dice == _D66 and lowest == 1 else dice


def _odds(notation: str) -> Odds:
    return odds(parse_clean(notation).expressions[0].term)


def _totals(notation: str) -> list[int]:
    ways = _odds(notation).ways
    if any(total != int(total) for total in ways) or max(ways) - min(ways) > 10 * MAX_SIDES:
        raise Refusal("A table can't be rolled on {dice}.", dice=notation)
    return [int(total) for total in ways]


def _by_weight(found: ParsedList) -> tuple[str, dict[int, int]]:
    """The dice, and for each of their totals the place of its entry."""
    scale = Fraction(lcm(*(entry.weight.denominator for entry in found.entries)))
    if sum(entry.weight for entry in found.entries) * scale > MAX_SIDES:
        scale /= gcd(*(int(entry.weight * scale) for entry in found.entries))
    ends = [0, *accumulate(int(entry.weight * scale) for entry in found.entries)]
    if ends[-1] > MAX_SIDES:
        raise Refusal("The weights can add up to at most {limit}.", limit=MAX_SIDES)
    dice = found.dice or f"d{ends[-1]}"
    totals = _totals(_FLAT_D66 if dice == _D66 and ends[-1] == 66 else dice)
    if len(totals) != ends[-1]:
        raise Refusal(
            "The number of entries doesn't fit {dice}. Number them, or take that line out.",
            dice=dice,
        )
    places = range(len(found.entries))
    return dice, {total: n for n in places for total in totals[ends[n] : ends[n + 1]]}


def _by_roll(found: ParsedList, inquiry: Inquiry) -> tuple[str, dict[int, int]]:
    spans = [_spans(entry) for entry in found.entries]
    if spans[-1] == [(0, 0)] and spans[0][0][0] == 1:  # A die may show its highest face as 0.
        top = (spans[-2][-1][1] or 0) + 1
        spans[-1] = [(top, top)]
    ends = [end for each in spans for one in each for end in one]
    numbers = [end for end in ends if end is not None]
    dice = found.dice or _dice_for(numbers, None in ends, inquiry)
    if min(numbers) == 0 and dice == f"d{max(numbers) + 1}":
        dice += "-1"  # A d10 may be marked from 0 to 9.
    elif (
        re.fullmatch(r"d\d+", dice)
        and None not in ends
        and min(numbers) == 1 < max(numbers) < int(dice[1:])
    ):
        stated, dice = dice, f"d{max(numbers)}"
        inquiry.doubts.append(
            Phrase(
                "The entries don't fill a {stated}, so I would roll {dice}.",
                stated=stated,
                dice=dice,
            )
        )
    totals = _totals(_notation(dice, min(numbers)))
    possible, owners = set(totals), dict[int, int]()
    for place, (entry, each) in enumerate(zip(found.entries, spans, strict=True)):
        for start, end in each:
            low = totals[0] if start is None else start
            high = totals[-1] if end is None else end
            with on_line(entry.line):
                given = possible.intersection(range(low, min(high, totals[-1]) + 1))
                if not given or low < totals[0] or high > totals[-1]:
                    raise Refusal("{dice} can't give {roll}.", dice=dice, roll=entry.roll)
                if twice := given & owners.keys():
                    raise Refusal(
                        "Line {other} has the number {number} too. Change one of their ranges. "
                        "If one is only a heading for other rows, take it out.",
                        other=found.entries[owners[min(twice)]].line,
                        number=min(twice),
                    )
            owners |= dict.fromkeys(given, place)
    if unused := possible - owners.keys():
        raise Refusal(
            "No entry has the number {number}. Add one, or widen a range beside it. If the "
            "numbers are weights, write them like 3x.",
            number=min(unused),
        )
    return dice, owners


def _spans(entry: ParsedEntry) -> list[Span]:
    with on_line(entry.line):
        if entry.weight != 1:
            raise Refusal("A table has numbers or weights, but not both.")
        return spans_of(entry.roll)


def _dice_for(numbers: list[int], is_open: bool, inquiry: Inquiry) -> str:
    """The dice of a table that names none. Only ranges from 1 to a stated end leave no doubt."""
    low, high = min(numbers), max(numbers)
    if (low, high) == (11, 66):
        dice = _D66
    elif low > 1 and high % low == 0:
        dice = f"{low}d{high // low}"
    else:
        dice = f"d{high - low + 1}{low - 1:+}".removesuffix("+0")
    if low != 1 or is_open:
        inquiry.doubts.append(
            Phrase(
                "No dice are named, so I would roll {dice}. Others go on the first line.",
                dice=dice,
            )
        )
    return dice
