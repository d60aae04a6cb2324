"""From a sheet's rows to the entries of a deck or table. Whatever is guessed becomes a doubt."""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from engine.cards.columns import HIGH, NAME, ROLL, TEXT, WEIGHT, columns_of, header_of, role_named
from engine.cards.numbers import DICE, RANGE, dice_named, is_only_dice, weight_of
from engine.dice.notation.scanner import plain
from engine.files import excerpt, key, on_line
from engine.language import Phrase
from engine.refusal import Refusal
from engine.spreadsheets.markdown import joined_above, paragraphs
from engine.spreadsheets.model import Column, Inquiry, Line, Sheet

MOST_ENTRIES = 2000

_WEIGHED = re.compile(r"(\d{1,9}) ?[x*]\s+(?=\S)")
_NUMBERED = re.compile(
    rf"(?:\*\*|[(\[])?(?P<roll>{RANGE})(?P<mark>[.:]?\*\*:?|\s*[:|\t)\]]|[.,;](?!\d+\b)|\s+-(?=\s)|\s)\s*"
)
_DASHED = re.compile(r"(?P<roll>\d+)(?P<mark> - )(?!\d+ ?[-:])")
_PERCENT = r"\(?(\d{1,3}(?:[.,]\d\d?)?) ?%\)?"
_CHANCE = re.compile(rf"^{_PERCENT}(?::| -)? +(?=\S)|(?<=\S)(?::| -|,)? +{_PERCENT}$")
_LAST = re.compile(r" [(\[]?(?:(?P<copies>[x*] ?\d+|\d+x)|(?P<low>\d+)(?:-\d+)?)[)\]]?$")
_TOTAL = re.compile(r"(grand_|sub_?)?totals?|sum|(zwischen|gesamt)?summe|gesamt|somme|s[uo]ma")
_AVERAGE = ("average", "mean", "count")


class ParsedEntry(NamedTuple):
    """One card or one result, as it was read from a file or a form."""

    line: int
    name: str
    text: str = ""
    weight: Fraction = Fraction(1)
    roll: str = ""  # its numbers, as written
    in_columns: bool = False


class ParsedList(NamedTuple):
    entries: list[ParsedEntry]
    dice: str = ""  # named in a heading


def entries_in(sheet: Sheet, inquiry: Inquiry, *, is_deck: bool) -> ParsedList:
    entries, dice = (_of_list if sheet.is_list else _of_columns)(sheet, inquiry, is_deck)
    beside = [line.text for line in sheet.around if is_only_dice(line.text)]
    inquiry.left_out([line for line in sheet.around if not is_only_dice(line.text)])
    if not dice and any(entry.roll for entry in entries):
        dice = dice_named(sheet.title) or (dice_named(beside[0]) if len(beside) == 1 else "")
    if not entries:
        raise Refusal("I found nothing in that. Write one entry to a line.")
    if len(entries) > MOST_ENTRIES:
        raise Refusal("There can be at most {limit} entries.", limit=MOST_ENTRIES)
    return ParsedList(entries, "" if is_deck else dice)


def as_line(text: str, weight: int) -> str:
    """An entry as a line that is read back the same, whatever it starts with."""
    is_plain = text[0].isalpha() and not re.search(rf"{DICE}|:$|[,;|%]", plain(text))
    is_plain = is_plain and not _LAST.search(plain(text))
    return text if weight == 1 and is_plain and not role_named(text) else f"{weight}x {text}"


def as_cell(text: str, weight: int) -> str:
    """An entry's weight in a sheet. With an x after it, it is never taken for a total."""
    return f"{weight}x" if _TOTAL.fullmatch(key(text)) else str(weight)


def _of_columns(sheet: Sheet, inquiry: Inquiry, is_deck: bool) -> ParsedList:
    above, header, lines = header_of(sheet, inquiry)
    inquiry.check_commas(header, lines)
    columns = inquiry.columns = columns_of(header, lines, inquiry, is_deck)
    entries: list[ParsedEntry] = []
    strays = []
    for half in _halves(columns):
        is_numbered = any(column.role == ROLL for column in half)
        for line in lines:
            with on_line(line.number):
                entry = _entry(line, half)
            if entry.roll or (entry.name and not (is_numbered and entries)):
                entries.append(entry)
            elif entry.name:
                strays.append(line)
                entries[-1] = _joined(entries[-1], f"{entry.name} {entry.text}")
    inquiry.doubts += map(joined_above, strays[:1])
    places = [column.place for column in columns if column.role == WEIGHT]
    shares = [line.cell(place) for place in places for line in lines]
    meant = {line.number for place in places for line in lines if line.cell(place)[-1:] == "x"}
    entries = _without_summaries(entries, meant, inquiry)
    if "" in shares and not is_deck:
        inquiry.doubts.append(Phrase("Some rows have no weight. I would give each of them 1."))
    total = sum(entry.weight for entry in entries)
    if shares and all(share.endswith("%") for share in shares) and round(total) != 100:
        inquiry.doubts.append(Phrase("The chances add up to {n}%, not 100%.", n=round(total)))
    if dotted := [share for share in shares if re.fullmatch(r"[1-9]\d?\.\d{3}", share)]:
        inquiry.doubts.append(
            Phrase(
                "I would read the dot in {number} as a decimal point. Write thousands without it.",
                number=dotted[0],
            )
        )
    headings = [column.heading for column in columns if column.role == ROLL]
    titles = [line.text for line in above if headings or is_only_dice(line.text)]
    return ParsedList(entries, next(filter(None, map(dice_named, [*headings, *titles])), ""))


def _without_summaries(
    entries: list[ParsedEntry], meant: set[int], inquiry: Inquiry
) -> list[ParsedEntry]:
    """A spreadsheet's totals are named so, and add up the rows above. `meant` lines stay."""
    kept: list[ParsedEntry] = []
    summaries: list[Line] = []
    whole = part = Fraction(0)
    for entry in entries:
        name = key(entry.name)
        adds_up = entry.weight in {whole, part} - {1} and entry.line not in meant
        is_total = adds_up and _TOTAL.fullmatch(name)
        if is_total or _TOTAL.fullmatch(key(entry.roll)) or (summaries and name in _AVERAGE):
            summaries.append(Line(entry.line, [entry.roll, entry.name]))
            part = Fraction(0)
        else:
            kept.append(entry)
            whole, part = whole + entry.weight, part + entry.weight
    inquiry.left_out(summaries)
    return kept


def _halves(columns: list[Column]) -> Iterator[list[Column]]:
    """A table may be printed in parts, side by side, each with its own column of rolls."""
    starts = [n for n, column in enumerate(columns) if column.role == ROLL][1:]
    for start, end in zip([0, *starts], [*starts, len(columns)], strict=True):
        yield columns[start:end]


def _entry(line: Line, columns: list[Column]) -> ParsedEntry:
    cells: dict[str, list[str]] = {role: [] for role in (ROLL, HIGH, WEIGHT, NAME, TEXT)}
    is_one_of_many = sum(column.role in (NAME, TEXT) for column in columns) > 1
    for column in columns:
        if column.role in cells and (cell := line.cell(column.place)):
            # Among other columns, bare dice or a number mean nothing without their heading.
            is_bare = is_only_dice(cell) or not re.search(r"[^\W\d]", cell)
            if is_bare and is_one_of_many and column.role in (NAME, TEXT):
                cell = cell if role_named(column.heading) else f"{column.heading} {cell}".strip()
            cells[column.role].append(cell)
    if len(cells[WEIGHT]) > 1:
        raise Refusal("Only one column can hold the weights.")
    name, *rest = [*cells[NAME], *cells[TEXT]] or [""]
    weight = weight_of(cells[WEIGHT][0]) if cells[WEIGHT] else Fraction(1)
    if cells[WEIGHT] and not name:
        raise Refusal("This row has a weight, but no entry.")
    roll = " to ".join(cells[ROLL] + cells[HIGH])
    return ParsedEntry(line.number, name, " · ".join(rest), weight, roll, in_columns=True)


def _joined(entry: ParsedEntry, more: str) -> ParsedEntry:
    return entry._replace(text=f"{entry.text} {more}".strip())


def _of_list(sheet: Sheet, inquiry: Inquiry, is_deck: bool) -> ParsedList:
    lines, dice = sheet.lines, ""
    are_dice = [is_only_dice(line.text) for line in lines[:2]]
    if are_dice == [True, False] and not (lines[0].bulleted or is_deck):
        dice, lines = dice_named(lines[0].text), lines[1:]
    if not is_deck and (by_chance := _by_chance(lines)):
        return ParsedList(by_chance, dice)
    numbers = _numbers(lines, inquiry, is_deck, has_dice=bool(dice))
    if not any(numbers):
        lines = _without_prose(lines, inquiry)
        _check_last_numbers(lines, inquiry, is_deck)
        return ParsedList([*map(_weighed, lines)], dice)
    first = next(place for place, found in enumerate(numbers) if found)
    titles = [line for line in lines[:first] if not re.match(rf"{DICE}\b", plain(line.text))]
    inquiry.left_out(titles)
    dice = dice or next(filter(None, (dice_named(line.text) for line in lines[:first])), "")
    entries: list[ParsedEntry] = []
    strays = []
    for line, found in zip(lines[first:], numbers[first:], strict=True):
        if found:
            entries.append(ParsedEntry(line.number, line.text[found.end() :], roll=found["roll"]))
        else:
            strays.append(line)
            entries[-1] = _joined(entries[-1], line.text)
    inquiry.doubts += map(joined_above, strays[:1])
    if not dice and _goes_on_beside(entries):
        inquiry.doubts.append(_several_in(lines[first]))
    return ParsedList(entries, dice)


def _by_chance(lines: list[Line]) -> list[ParsedEntry]:
    """The entries, if each starts or ends with a percentage and those add up to 100."""
    entries = []
    for line in lines:
        found = _CHANCE.search(line.text)
        if not found or _leading_weight(line) or re.match(r"-?\d+[-:] ?", line.text):
            return []
        name = line.text[: found.start()] + line.text[found.end() :]
        share = Fraction((found[1] or found[2]).replace(",", "."))
        entries.append(ParsedEntry(line.number, name, weight=share))
    weights = [entry.weight for entry in entries]
    return entries if len(entries) > 1 and all(weights) and round(sum(weights)) == 100 else []


def _check_last_numbers(lines: list[Line], inquiry: Inquiry, is_deck: bool) -> None:
    """`Storm x3`, `Rain (1-4)` and `Rain 70%` may be odds in a place where they are not read."""
    texts = ["" if _leading_weight(line) else plain(line.text) for line in lines]
    ends = [_LAST.search(text) for text in texts]
    copies = [line for line, end in zip(lines, ends, strict=True) if end and end["copies"]]
    lows = [int(end["low"]) for end in ends if end and end["low"]]
    has_range = any(end and "-" in end[0] for end in ends)
    are_ranges = has_range and len(lows) == len(lines) and lows == sorted(set(lows))
    are_odds = are_ranges or len(copies) == len(lines) or all(map(_CHANCE.search, texts))
    if (is_deck and copies) or (len(lines) > 1 and are_odds):
        line = (copies or lines)[0]
        inquiry.doubts.append(
            Phrase(
                "I would keep the number in line {line}, “{text}”, as part of its entry. A weight "
                "or a range goes first, like 3x or 1-4.",
                line=line.number,
                text=excerpt(line.text),
            )
        )
    elif len(lines) == 1 and len(re.findall("[,;] ", texts[0])) > 1:
        inquiry.doubts.append(_several_in(lines[0]))


def _goes_on_beside(entries: list[ParsedEntry]) -> bool:
    """Whether the numbers carry on inside the lines, as when two halves are copied from a page."""
    inside = (re.search(r" (\d+)(?:-\d+)?[.:)]? +\S", plain(entry.name)) for entry in entries)
    starts = [int(found[1]) for found in inside if found]
    last = int(re.findall(r"\d+", entries[-1].roll)[-1])
    is_most = 2 * len(starts) > len(entries)
    return is_most and starts[0] == last + 1 and starts == sorted(set(starts))


def _several_in(line: Line) -> Phrase:
    return Phrase(
        "I would make one entry of line {line}, “{text}”. If it holds several, give each a line.",
        line=line.number,
        text=excerpt(line.text),
    )


def _numbers(
    lines: list[Line], inquiry: Inquiry, is_deck: bool, *, has_dice: bool
) -> list[re.Match[str] | None]:
    """The range that starts each line, or none at all if the list is not a numbered one."""
    texts = [plain(line.text) + " " for line in lines]
    # In `3 - 4 wolves`, the dash is no range if every line has one.
    pattern = _DASHED if all(map(_DASHED.match, texts)) else _NUMBERED
    numbers = [None if _WEIGHED.match(text) else pattern.match(text) for text in texts]
    marked = [found if _is_marked(found) else None for found in numbers]
    if is_deck or (any(line.bulleted for line in lines) and not all(marked)):
        # In `7 of Stars` and `- 3 goblins`, the number is part of the name.
        numbers = [None if line.bulleted else one for line, one in zip(lines, marked, strict=True)]
    starts = [int(re.findall(r"-?\d+", found["roll"])[0]) for found in numbers if found]
    ascends = len(starts) > 1 and starts[:-1] == sorted(set(starts[:-1]))
    is_most = 2 * len(starts) > len(lines)
    if is_most and (has_dice or (len(lines) == 1 == starts[0] and all(marked))):
        return numbers
    if len(starts) > 1 and ((is_most and any(marked)) or (ascends and starts[0] <= 1)):
        return numbers
    if len(starts) == len(lines) > 1:
        if sorted(starts) == list(range(min(starts), min(starts) + len(starts))) and ascends:
            return numbers
        inquiry.doubts.append(
            Phrase(
                "I would keep the number that starts each line as part of its entry. If the "
                "numbers are weights, write them like 3x."
            )
        )
    return []


def _is_marked(found: re.Match[str] | None) -> bool:
    if found is None or re.fullmatch(r"\d+,\d{3}", found["roll"]):
        return False
    return found["mark"] != " " or not found["roll"].isdigit()


def _without_prose(lines: list[Line], inquiry: Inquiry) -> list[Line]:
    """A list with no numbers has nothing but its shape to tell a title from an entry."""
    prose = [line for line in lines if not line.bulleted and not _leading_weight(line)]
    if 2 * sum(line.bulleted for line in lines) > len(lines):
        inquiry.left_out(prose)
        return [line for line in lines if line not in prose]
    runs, first = paragraphs(lines), lines[0]
    stands_apart = runs[0] == 1 < max(runs) or first.text.endswith(":")
    is_heading = re.fullmatch(rf"\d*d\d+ .*|.*\({DICE}\)", plain(first.text)) and (
        re.search(rf"d{len(lines) - 1}\b", plain(first.text))
    )
    if len(lines) > 2 and first in prose and (stands_apart or is_heading or role_named(first.text)):
        inquiry.headed = inquiry.answers.headed is not False
        if inquiry.headed:
            inquiry.left_out([first])
            lines, runs = lines[1:], paragraphs(lines[1:])
    odd = [line for line in lines if re.search(r"\t|:$|^(#|//|;) ", line.text) and line in prose]
    if odd or (len(runs) > 2 and sum(run > 1 for run in runs) > 2):
        line = (odd or lines)[0]
        inquiry.doubts.append(
            Phrase(
                "I would make each line an entry of its own, even line {line}, “{text}”.",
                line=line.number,
                text=excerpt(line.text),
            )
        )
    return lines


def _leading_weight(line: Line) -> re.Match[str] | None:
    """The `3x` that a line starts with, if it has one."""
    return _WEIGHED.match(plain(line.text))


def _weighed(line: Line) -> ParsedEntry:
    found = _leading_weight(line)
    if not found:
        return ParsedEntry(line.number, line.text)
    with on_line(line.number):
        return ParsedEntry(line.number, line.text[found.end() :], weight=weight_of(found[1]))
