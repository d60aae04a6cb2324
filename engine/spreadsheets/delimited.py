"""CSV, read however a spreadsheet saved it, and written so that any opens it safely."""

import csv
import io
import re
from collections.abc import Callable, Iterable
from itertools import islice, pairwise

from engine.files import on_line
from engine.refusal import Refusal
from engine.spreadsheets.model import Line, Sheet, trimmed

IsHeader = Callable[[list[str]], bool]

HEADER_WITHIN = 30  # lines; those above it are titles
# A spreadsheet would run a cell that starts like a formula, unless an apostrophe goes first.
_FORMULA = re.compile(r"'*+[=+\-@]")
_MARKDOWN_RULE = re.compile(r"(?m)^(?=.*\|)(?=.*-)[-|:> ]+$")


def csv_bytes(rows: Iterable[Iterable[str]]) -> bytes:
    """A file that opens safely in any spreadsheet, and that `csv_sheet` reads back the same."""
    out = io.StringIO()
    safe = (["'" + cell if _FORMULA.match(cell) else cell for cell in row] for row in rows)
    # Quoted throughout, so that a spreadsheet which splits on semicolons finds no new cell.
    csv.writer(out, quoting=csv.QUOTE_ALL).writerows(safe)
    return out.getvalue().encode("utf-8-sig")  # without the BOM, Excel garbles accents


def delimiter_of(text: str, is_header: IsHeader, *, is_csv: bool) -> str | None:
    """The one that gives a header, or else that parts most lines. None means that it is prose."""
    if _MARKDOWN_RULE.search(text):
        return None
    filled = (line[:20_000] for line in text.split("\n") if line.strip(" \t,;"))
    lines = list(islice(filled, 200))
    for line in lines[:HEADER_WITHIN]:
        for mark in "\t,;|":
            cells = next(csv.reader([line], delimiter=mark, skipinitialspace=True))
            if is_header(cells):
                return mark
    # In a list that is not named as CSV, only a number before it makes a comma more than prose.
    signs = {"\t": r"\S *\t", "|": r"^\|(?!\|)"} | {
        mark: rf'{mark}(?! )|^[\d"].*{mark}' if is_csv else rf"^[\d–-]+{mark}(\d*d\d|[^\d ])"
        for mark in ";,"
    }
    bare = [re.sub(r'"[^"]*"', '"', line) for line in lines]
    parted = {mark: sum(bool(re.search(sign, one)) for one in bare) for mark, sign in signs.items()}
    best = max(parted, key=parted.__getitem__)
    if 2 * parted[best] > len(lines):
        return best
    if not is_csv:
        return next((mark for mark in ";," if _are_rows(bare, mark)), None)
    # Where quotes guard the commas of prose, a bare comma parts cells.
    return "," if any('"' in one for one in bare) or any(one[-1] == "," for one in bare) else "\t"


def _are_rows(lines: list[str], mark: str) -> bool:
    """Prose has a space after its commas. Pasted rows have none, in any line."""
    row = re.compile(rf"(?!\d+x |[-*+] ).*[^\d\s]{mark}\S")
    return len(lines) > 1 and all(map(row.match, lines))


def csv_sheet(text: str, mark: str) -> Sheet:
    # Spaces after a closing quote are harmless, but strict reading would refuse them.
    source = re.sub(rf'(?m)" ++(?={re.escape(mark)}|$)', '"', text).split("\n")
    reader = csv.reader(
        (line + "\n" for line in source), delimiter=mark, skipinitialspace=True, strict=True
    )
    if mark in "\t|" and not re.search(rf'(?m)(^|{re.escape(mark)})"[^"]*("$|"[\t|"])', text):
        # Pasted rows have no quoting, so a quote that opens a cell is speech.
        reader = csv.reader(source, delimiter=mark, quoting=csv.QUOTE_NONE)
    lines, done = [], 0
    try:
        for row in reader:
            cells = [_unguarded(cell) for cell in trimmed(row)]
            if cells and not source[done].startswith("sep="):
                cut = _cut(cells, source[done]) if mark == "," else ""
                lines.append(Line(done + 1, cells, cut=cut))
            done = reader.line_num
    except csv.Error:
        with on_line(done + 1):
            raise Refusal(
                "A double quote in this row isn't closed at the end of its cell, or the cell "
                'is far too long. Inside a quoted cell, write a quote twice: "".'
            ) from None
    return Sheet(lines)


def _cut(cells: list[str], source: str) -> str:
    pairs = pairwise(cells)
    return next((b for a, b in pairs if a[-1:].isalpha() and f"{a[-40:]}, {b[:9]}" in source), "")


def _unguarded(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell
