"""Which line of a deck or table is its header, and what each column holds."""

import re

from engine.cards.numbers import dice_named, is_only_dice, is_range, is_weight
from engine.files import excerpt, key
from engine.language import Phrase
from engine.spreadsheets.delimited import HEADER_WITHIN
from engine.spreadsheets.model import MOST_COLUMNS, Column, Inquiry, Line, Sheet

ROLL, HIGH, WEIGHT, NAME, TEXT = "roll", "high", "weight", "name", "text"

ROLES = {
    NAME: Phrase("The entry itself"),
    TEXT: Phrase("More of its text"),
    WEIGHT: Phrase("Its weight, or its copies"),
    ROLL: Phrase("The roll that gives it"),
    HIGH: Phrase("The end of that range"),
}
_HEADINGS = {
    ROLL: "roll range die dice die_roll dice_roll min from low",
    HIGH: "max to high",
    WEIGHT: "weight weights copies chance probability odds frequency",
    NAME: "name card cards title result results entry item outcome",
    TEXT: "text description meaning effect details",
}
_ROLE_OF = {heading: role for role, ways in _HEADINGS.items() for heading in ways.split()}
# In a deck these are copies. In a table they may as well be how many are met or found.
_COUNTS = ("count", "quantity", "qty")


def role_named(heading: str) -> str:
    return ROLL if is_only_dice(heading) else _ROLE_OF.get(key(heading), "")


def is_header(cells: list[str]) -> bool:
    roles = {role_named(cell) for cell in cells[:MOST_COLUMNS]} - {""}
    return len(roles) > 1


def header_of(sheet: Sheet, inquiry: Inquiry) -> tuple[list[Line], Line | None, list[Line]]:
    """The titles, the header if there is one, and the lines below."""
    lines = sheet.lines
    early = list(enumerate(lines[:HEADER_WITHIN]))
    known = [n for n, line in early if is_header(line.cells) and not is_range(line.cell(0))]
    wide = [n for n, line in early if sum(map(bool, line.cells)) > 1]
    # Lines of one cell are titles only above rows that mostly have more.
    is_wide = 2 * len(wide) > len(early)
    top = 0 if sheet.is_headed else known[0] if known else wide[0] if is_wide else 0
    above, first, below = lines[:top], lines[top], lines[top + 1 :]
    numeric = [n for n in range(sheet.width) if _is_numeric(_cells(below, n))]
    has_number = any(_is_numeric([first.cell(n)]) for n in numeric)
    is_named = sheet.is_headed or bool(known) or all(map(role_named, first.cells))
    is_named = is_named or any(first.cell(n) for n in numeric)
    headed = bool(known) or (bool(below) and is_named and not has_number)
    if not has_number and not is_named and below:
        headed = any(map(role_named, first.cells))
        if inquiry.answers.headed is None and not headed:
            inquiry.doubts.append(
                Phrase(
                    "Is line {line}, “{text}”, a heading? I would make it an entry.",
                    line=first.number,
                    text=excerpt(first.text),
                )
            )
    inquiry.headed = headed = headed if inquiry.answers.headed is None else inquiry.answers.headed
    titles = [line for line in above if not is_only_dice(line.text)]
    inquiry.left_out([line for line in titles if not headed or sum(map(bool, line.cells)) > 1])
    if not headed:
        return above, None, [first, *below]
    below = [line for line in below if line.cells != first.cells or sheet.width == 1]
    # A header of two rows has words, or nothing, where the rows below have numbers.
    numeric = [
        n for n in range(sheet.width) if len(below) > 2 and _is_numeric(_cells(below[1:], n))
    ]
    if any(below[0].cell(n) and not _is_numeric([below[0].cell(n)]) for n in numeric):
        inquiry.left_out(below[:1])
        below = below[1:]
    return above, first, below


def columns_of(
    header: Line | None, lines: list[Line], inquiry: Inquiry, is_deck: bool
) -> list[Column]:
    columns: list[Column] = []
    for place in range(max((len(line.cells) for line in lines), default=0)):
        if not (cells := _cells(lines, place)):
            continue
        heading = header.cell(place) if header else ""
        role, is_sure = _role(heading, cells, columns, is_deck)
        if place in inquiry.answers.roles:
            role, is_sure = inquiry.answers.roles[place], True
        column = Column(place, heading, excerpt(cells[0]), role, is_sure)
        columns.append(column)
        if not is_sure:
            inquiry.doubts.append(
                Phrase(
                    "What is “{column}”, with “{sample}” in it? I would take it as: {role}.",
                    column=column.label,
                    sample=column.sample,
                    role=ROLES[role],
                )
            )
    return columns


def _role(heading: str, cells: list[str], before: list[Column], is_deck: bool) -> tuple[str, bool]:
    """What a column holds, and whether that is sure."""
    taken = [column.role for column in before]
    named = role_named(heading) or (WEIGHT if is_deck and key(heading) in _COUNTS else "")
    if not named and re.search(r"\b(chance|probability|weight)\b|^%$", heading.lower()):
        return WEIGHT if all(map(is_weight, cells)) else TEXT, False
    are_ranges = 2 * sum(map(is_range, cells)) > len(cells)
    if are_ranges and (named == ROLL or dice_named(heading)):
        counts_lines = cells == [str(int(cells[0] != "0") + n) for n in range(len(cells))]
        return (ROLL, True) if counts_lines or not is_deck else (TEXT, False)
    if named == WEIGHT and are_ranges and not any(map(is_weight, cells[:1] + cells[-1:])):
        return ROLL, not is_deck  # `Chance` above `01-50`
    if named == WEIGHT and (ROLL in taken or WEIGHT in taken):
        return TEXT, False
    if named == WEIGHT or (named == HIGH and are_ranges and taken[-1:] == [ROLL]):
        return named, True
    if named != NAME and _is_numeric(cells):
        return _numbers_role(heading, cells, taken, is_deck)
    if are_ranges and not before and named != NAME:
        return ROLL, False
    # The first words after a roll, or in the row, are the entry.
    half = taken[len(taken) - taken[::-1].index(ROLL) :] if taken.count(ROLL) > 1 else taken
    if named == TEXT:
        return TEXT, True
    if NAME not in half:
        return NAME, True
    return TEXT, False


def _numbers_role(
    heading: str, cells: list[str], taken: list[str], is_deck: bool
) -> tuple[str, bool]:
    """A column of numbers whose heading, if it has one, doesn't say what they are."""
    numbers = [int(cell) for cell in cells if cell.isdecimal()]
    counts = len(numbers) == len(cells) > 1 and numbers == [
        numbers[0] + n for n in range(len(cells))
    ]
    has_range = not all(map(is_weight, cells))
    if counts and numbers[0] <= 1 and not taken:
        return ROLL, not heading or key(heading) in ("", "no", "nr", "n", "id", "number", "index")
    if not is_deck and (has_range or counts) and all(map(is_range, cells)):
        if ROLL not in taken:
            return ROLL, not heading or not taken
        if not heading:
            return (HIGH if taken[-1] == ROLL else ROLL), False
    if not heading and not has_range and not {ROLL, WEIGHT} & set(taken):
        return WEIGHT, False
    return TEXT, False


def _cells(lines: list[Line], place: int) -> list[str]:
    return [cell for line in lines if (cell := line.cell(place))]


def _is_numeric(cells: list[str]) -> bool:
    return bool(cells) and all(is_range(cell) or is_weight(cell) for cell in cells)
