"""Random tables: one row for each range of a roll, with dice inside their results."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from engine.cards.entries import DICE, MOST_ENTRIES, RANGE, Entries, Entry, as_line
from engine.dice.notation import parse
from engine.dice.roller import Cup, roll
from engine.dice.terms import MAX_DICE, dice_in
from engine.files import excerpt, on_line
from engine.language import Phrase
from engine.refusal import Refusal
from engine.spreadsheets import csv_bytes
from engine.words import Words, tidy

LONGEST_RESULT = 600
MOST_TEXT = 100_000  # characters in all
MOST_ROLLS = 10  # inside one result
MOST_WEIGHT = 1000  # in all, as that is the die's size

_D66 = "d66"  # two d6, read as tens and units
_TERM = r"(?:\d*+[dD]\d++|\d{1,3}(?:,\d{3})++|\d++)"
_INSIDE = re.compile(
    rf"\[\[(?P<any>[^\[\]]+)\]\]|(?<![\w/.])(?>\d*[dD]\d+(?:(?: ?[+x×*] ?|[-−]){_TERM})*)(?![\w/])"
)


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

    def as_text(self) -> str:
        if self.numbered:
            return "\n".join([self.dice, *(f"{span(row, '-')}: {row.text}" for row in self.rows)])
        return "\n".join(as_line(row.text, row.high - row.low + 1) for row in self.rows)

    def as_csv(self) -> bytes:
        if self.numbered:  # a spreadsheet would make a date of `1-3`
            rows = [(span(row, " to "), row.text) for row in self.rows]
        else:
            rows = [(str(row.high - row.low + 1), row.text) for row in self.rows]
        return csv_bytes([(self.dice if self.numbered else "Weight", "Result"), *rows])


class Piece(NamedTuple):
    """Part of a result: words as they were written, and if they are dice, their total."""

    text: str
    total: str | None = None


def span(row: Row, between: str) -> str:
    return str(row.low) if row.low == row.high else f"{row.low}{between}{row.high}"


def roll_on(table: Table) -> tuple[int, list[Piece]]:
    number = int(_total("1d6*10+1d6" if table.dice == _D66 else table.dice))
    row = next(row for row in table.rows if row.low <= number <= row.high)
    return number, list(_pieces(row.text))


def _total(notation: str, cup: Cup | None = None) -> str:
    return ", ".join(str(result.total) for result in roll(parse(notation), cup))


def _notation(found: re.Match[str]) -> str:
    return found["any"] or re.sub("[x×]", "*", re.sub("[, ]", "", found[0]))


def _pieces(text: str) -> Iterator[Piece]:
    done, cup = 0, Cup()  # with one cup, the limit on dice holds for the whole result
    for found in _INSIDE.finditer(text):
        yield Piece(text[done : found.start()])
        yield Piece(found["any"] or found[0], _total(_notation(found), cup))
        done = found.end()
    yield Piece(text[done:])


def table_of(found: Entries, author: int, before: Table | None = None) -> Table:
    """Results that were in it `before` keep their author."""
    entries = found.entries
    if sum(len(entry.name) + len(entry.text) for entry in entries) > MOST_TEXT:
        raise Refusal("A table can have at most {limit} characters in all.", limit=MOST_TEXT)
    numbered = any(entry.roll for entry in entries)
    if numbered:
        dice, spans = _ranges(entries, found.dice)
    elif found.dice:
        numbered, dice, values = True, *_dice(found.dice)
        if len(values) != sum(entry.weight for entry in entries):
            raise Refusal(
                "The number of entries doesn't fit {dice}. Number them, or take that line out.",
                dice=dice,
            )
        spans = [(values[low - 1], values[high - 1]) for low, high in _by_weight(entries)]
    else:
        spans = _by_weight(entries)
        dice = f"d{spans[-1][1]}"
        if spans[-1][1] > MOST_WEIGHT:
            raise Refusal("The weights can add up to at most {limit}.", limit=MOST_WEIGHT)
    old = {str(row.text): row.text for row in (before.rows if before else ())}
    rows = (
        Row(low, high, old.get(text) or Words(text, author))
        for (low, high), text in zip(spans, map(_result, entries), strict=True)
    )
    _total(dice)  # dice that can't be rolled are refused now
    return Table(tuple(sorted(rows, key=lambda row: row.low)), dice, numbered)


def _result(entry: Entry) -> str:
    with on_line(entry.line):
        written = f"{entry.name}: {entry.text}" if entry.text else entry.name
        text = tidy(written, Phrase("A result"), LONGEST_RESULT)
        if len(_INSIDE.findall(text)) > MOST_ROLLS:
            raise Refusal("A result can have at most {limit} rolls in it.", limit=MOST_ROLLS)
        rolls = [
            each for found in _INSIDE.finditer(text) for each in parse(_notation(found)).expressions
        ]
        if sum(each.times * dice.count for each in rolls for dice in dice_in(each.term)) > MAX_DICE:
            raise Refusal("One command can roll at most {limit} dice.", limit=MAX_DICE)
        return text


def _by_weight(entries: list[Entry]) -> list[tuple[int, int]]:
    ends = accumulate(entry.weight for entry in entries)
    return [(end - entry.weight + 1, end) for entry, end in zip(entries, ends, strict=True)]


def _dice(written: str) -> tuple[str, list[int]]:
    """The dice of a heading, and every total that they can give."""
    found = re.fullmatch(DICE, written)
    assert found is not None
    count, sides = int(found[1] or 1), 100 if found[2] == "%" else int(found[2])
    bonus = int(found[3] or 0)
    dice = f"{count if count != 1 else ''}d{sides}{found[3] or ''}"
    if dice == _D66:
        return dice, [10 * tens + units for tens in range(1, 7) for units in range(1, 7)]
    _total(dice)
    return dice, list(range(count + bonus, count * sides + bonus + 1))


def _ranges(entries: list[Entry], heading: str) -> tuple[str, list[tuple[int, int]]]:
    dice, values = _dice(heading) if heading else ("", [])
    spans = [_range(entry, values[-1] if values else 0) for entry in entries]
    if not heading:
        dice, values = f"d{max(spans)[1]}", list(range(1, max(spans)[1] + 1))
        if min(spans)[0] != 1:
            raise Refusal(
                "The numbers start at {low}, so I can't tell what to roll. Put the dice, such as "
                "2d6, on the first line. If the numbers are part of the results, start each line "
                "with a dash and a space.",
                low=min(spans)[0],
            )
    unused = set(values)
    for entry, (low, high) in zip(entries, spans, strict=True):
        with on_line(entry.line):
            if not values[0] <= low <= high <= values[-1]:
                raise Refusal("{dice} can't give {roll}.", dice=dice, roll=entry.roll)
            if low not in unused or high not in unused or _overlaps(low, high, spans):
                raise Refusal("Another entry has a number in {roll} too.", roll=entry.roll)
        unused -= set(range(low, high + 1))
    if unused:
        raise Refusal(
            "No entry has the number {number}. If the numbers are weights, write them like 3x.",
            number=min(unused),
        )
    return dice, spans


def _overlaps(low: int, high: int, spans: list[tuple[int, int]]) -> bool:
    return any(low < other < high for other, _ in spans)


def _range(entry: Entry, highest: int) -> tuple[int, int]:
    found = re.fullmatch(RANGE, entry.roll)
    with on_line(entry.line):
        if not found:
            raise Refusal(
                "I can't read “{roll}” as a number, or as a range like 1-3.",
                roll=excerpt(entry.roll),
            )
        if entry.weight != 1:
            raise Refusal("A table has numbers or weights, but not both.")
    # Percentile dice show 100 as 00.
    low, high = (
        10 ** len(end) if end in ("00", "000") else int(end)
        for end in (found[1], found[2] or found[1])
    )
    return low, max(low, highest) if found[3] else high
