"""The entries of a deck or table, from a form, a text file or a spreadsheet."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from engine.files import excerpt, key, on_line
from engine.language import Phrase
from engine.refusal import Refusal
from engine.spreadsheets import NoHeader, Spreadsheet

LARGEST = 1_000_000  # bytes in a file
MOST_ENTRIES = 1000
HEAVIEST = 10_000

# Such as `4`, `01–05`, `1 to 3` or `11+`.
RANGE = r"(\d{1,6})(?: ?(?:[-‐‑‒–—−]|to) ?(\d{1,6})|(\+))?"
DICE = r"(\d{0,2})[dD](\d{1,4}|%)([+-]\d{1,3})?"

_HEADINGS = {
    "roll": ("roll", "range", "die", "dice", "number", "no", "min", "from", "low"),
    "high": ("max", "to", "high"),
    "weight": ("weight", "weights", "copies", "count", "quantity", "qty", "chance", "frequency"),
    "name": ("name", "card", "cards", "title", "result", "results", "entry", "item", "outcome"),
    "text": ("text", "description", "meaning", "effect", "details"),
}
_ODD_SPACE = re.compile(r"[^\S\n\t ]")
_BULLET = re.compile(r"[-*•–]\s+")
_RULE = re.compile(r"[-=_|:+\s]*|#+ .*")  # with a Markdown heading
_WEIGHT = re.compile(r"(\d{1,9}) ?[x×]\s+(?=\S)", re.IGNORECASE)
_NUMBERED = re.compile(
    rf"(?P<roll>{RANGE})(?P<mark>\s*[:|\t)]|[.,;](?!\d+\b)|\s+[-–—](?=\s)|\s)\s*"
)
_WHOLE = re.compile(r"(\d{1,9})(?:[.,]0{1,2})? ?[%x×]?")
# What a spreadsheet makes of `1-3`.
_DATE = re.compile(r"\d+-[^\W\d]{3}|[^\W\d]{3}-\d+|\d+[/.-]\d+[/.-]\d+")


class Entry(NamedTuple):
    line: int
    name: str
    text: str = ""
    weight: int = 1
    roll: str = ""  # its number or range, as written
    in_columns: bool = False


class Entries(NamedTuple):
    entries: list[Entry]
    dice: str = ""  # named in the heading


def entries_in(
    text: str, doubts: list[Phrase], *, is_csv: bool = False, is_deck: bool = False
) -> Entries:
    text = _ODD_SPACE.sub(" ", text)
    try:
        if not is_csv and "\t" not in text:
            raise NoHeader
        found = _from_columns(text, doubts, is_csv)
    except NoHeader:
        found = _from_lines(_joined_cells(text) if is_csv else _lines(text), doubts, is_deck)
    *above, last = found.entries or [Entry(0, "")]
    if key(last.name) in ("total", "sum") and last.weight == sum(one.weight for one in above) > 1:
        doubts.append(Phrase("I took line {line} for a total, and left it out.", line=last.line))
        found = found._replace(entries=above)
    if not found.entries:
        raise Refusal("I found nothing in that. Write one entry to a line.")
    if len(found.entries) > MOST_ENTRIES:
        raise Refusal("There can be at most {limit} entries.", limit=MOST_ENTRIES)
    return found


def as_line(text: str, weight: int) -> str:
    """An entry as a line that is read back the same, whatever it starts with."""
    if weight != 1:
        return f"{weight}x {text}"
    return text if text[0].isalpha() and not re.match(DICE, text) else f"- {text}"


def _from_columns(text: str, doubts: list[Phrase], is_csv: bool) -> Entries:
    def is_header(columns: set[str]) -> bool:
        return bool(columns & {"name", "text"}) and (is_csv or len(columns) > 1)

    lines = text.split("\n")
    dice = [found[0] for found in re.finditer(rf"\b{DICE}", "\n".join(lines[:40]))]
    headings = _HEADINGS | {"roll": (*_HEADINGS["roll"], *dice, *(f"roll {d}" for d in dice))}
    sheet = Spreadsheet(text, headings, is_header, doubts, sentences=("name", "text"))
    if len(sheet.columns) == 1 and any(line.strip() for line in lines[: sheet.header_line - 1]):
        doubts.append(
            Phrase("I took line {line} for a heading, and began below it.", line=sheet.header_line)
        )
    entries = []
    for line, row in sheet.rows():
        with on_line(line):
            _check_not_a_date(row["roll"])
            name, rest = (row["name"], row["text"]) if row["name"] else (row["text"], "")
            roll = "-".join(filter(None, (row["roll"], row["high"])))
            weight = _weight(row["weight"] or "1")
            entries.append(Entry(line, name, rest, weight, roll, in_columns=True))
    heading = re.search(rf"\b{DICE}", lines[sheet.header_line - 1])
    return Entries(entries, heading[0] if heading else "")


def _lines(text: str) -> list[tuple[int, str]]:
    return list(enumerate(text.split("\n"), 1))


def _joined_cells(text: str) -> list[tuple[int, str]]:
    """CSV with no header that we know, as if it had been pasted from its spreadsheet."""
    filled = [line for line in text.split("\n") if line.strip(" \t,;")]
    # A comma with a space after it is prose, unless a number stands before it.
    marks = Counter(
        mark
        for line in filled
        for mark in ",;\t"
        if re.search(rf'{mark}(?! )|^[\d"].*{mark}', re.sub(r'"[^"]*"', '"', line))
    )
    mark = next((m for m, count in marks.most_common(1) if 2 * count > len(filled)), "\t")
    reader = csv.reader(io.StringIO(text), delimiter=mark, skipinitialspace=True, strict=True)
    try:
        return [(reader.line_num, "\t".join(" ".join(c.split()) for c in row)) for row in reader]
    except csv.Error:
        with on_line(reader.line_num):
            raise Refusal("A double quote isn't closed at the end of its cell.") from None


def _from_lines(lines: list[tuple[int, str]], doubts: list[Phrase], is_deck: bool) -> Entries:
    filled = [(n, _unframed(line)) for n, line in lines if not _RULE.fullmatch(line.strip())]
    filled = _ranges_first(filled)
    numbered = [None if _WEIGHT.match(line) else _NUMBERED.match(line) for _, line in filled]
    if is_deck:  # in `7 of Stars`, the number is part of the name
        numbered = [found if _is_marked(found) else None for found in numbered]
    headed = len(filled) > 1 and bool(re.fullmatch(DICE, filled[0][1]))
    if 2 * sum(map(bool, numbered)) <= len(filled) - headed or len(filled) < 2:
        return _unnumbered(filled, doubts)
    first = next(place for place, found in enumerate(numbered) if found)
    # Without punctuation, `3 goblins` may be a result, unless the list goes on counting.
    if not all(numbered[first:]) and not any(_is_marked(found) for found in numbered):
        starts = [int(found[2]) for found in numbered if found]
        if starts != sorted(set(starts)):
            return _unnumbered(filled, doubts)
    dice = ""
    for line, heading in filled[:first]:
        _check_not_a_date(heading.partition("\t")[0], line)
        if named := re.search(rf"\b{DICE}", heading):
            dice = named[0]
        else:
            doubts.append(_passed_over(line, heading))
    entries = []
    for (line, written), found in list(zip(filled, numbered, strict=True))[first:]:
        _check_not_a_date(written.partition("\t")[0], line)
        if not found:
            with on_line(line):
                raise Refusal(
                    "The other entries start with a number, and this one doesn't. Give it one, "
                    "or join it to the line above."
                )
        name, text = _halves(written[found.end() :])
        entries.append(Entry(line, name, text, roll=found["roll"]))
    return Entries(entries, dice)


def _ranges_first(filled: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """A last column of plain numbers holds weights, but with a range in it, it holds rolls."""
    parted = [(n, *line.rpartition("\t")) for n, line in filled]
    lasts = [re.fullmatch(RANGE, last) if tab else None for _, _, tab, last in parted]
    if all(lasts[1:]) and any(found and found[2] for found in lasts):
        return [(n, last + tab + rest) for n, rest, tab, last in parted]
    return filled


def _is_marked(found: re.Match[str] | None) -> bool:
    return found is not None and (found["mark"] != " " or not found["roll"].isdigit())


def _unnumbered(filled: list[tuple[int, str]], doubts: list[Phrase]) -> Entries:
    dice = ""
    if len(filled) > 1 and re.fullmatch(DICE, filled[0][1]) and not re.match(DICE, filled[1][1]):
        dice, filled = filled[0][1], filled[1:]
    weighed = [_WHOLE.fullmatch(line.rpartition("\t")[2]) and "\t" in line for _, line in filled]
    if len(filled) > 2 and all(weighed[1:]) and not weighed[0]:
        doubts.append(_passed_over(*filled.pop(0)))
    return Entries(list(_weighed(filled)), dice)


def _weighed(filled: list[tuple[int, str]]) -> Iterator[Entry]:
    for line, written in filled:
        rest, _, last = written.rpartition("\t")
        if found := _BULLET.match(written):
            written, weight = written[found.end() :], "1"
        elif found := _WEIGHT.match(written):
            written, weight = written[found.end() :], found[1]
        else:
            written, weight = (rest, last) if rest and _WHOLE.fullmatch(last) else (written, "1")
        with on_line(line):
            yield Entry(line, *_halves(written), _weight(weight))


def _unframed(line: str) -> str:
    """A row of a Markdown table has its cells parted by tabs."""
    line = line.strip()
    if line.startswith("|") and line.endswith("|") and not line.startswith("||"):
        line = "\t".join(cell.strip() for cell in line[1:-1].split("|")).strip()
    return line


def _halves(written: str) -> tuple[str, str]:
    name, *rest = [cell.strip() for cell in written.split("\t") if cell.strip()] or [""]
    return name, " · ".join(rest)


def _weight(written: str) -> int:
    found = _WHOLE.fullmatch(written)
    if not found or not 1 <= int(found[1]) <= HEAVIEST:
        raise Refusal(
            "A weight or a number of copies is a whole number from 1 to {limit}, not “{written}”.",
            limit=HEAVIEST,
            written=excerpt(written),
        )
    return int(found[1])


def _check_not_a_date(cell: str, line: int | None = None) -> None:
    if _DATE.fullmatch(cell):
        fault = Refusal(
            "“{cell}” looks like a range that a spreadsheet turned into a date. "
            "Write it like “1 to 3”.",
            cell=cell,
        )
        raise fault if line is None else Refusal("Line {line}: {fault}", line=line, fault=fault)


def _passed_over(line: int, heading: str) -> Phrase:
    return Phrase(
        "I took line {line}, “{heading}”, for a heading.", line=line, heading=excerpt(heading)
    )
