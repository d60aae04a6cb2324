"""From a file's bytes to the one table in it that is meant."""

import html
import io
import re
from pathlib import PurePath

import msgspec
from python_calamine import CalamineError, CalamineWorkbook

from engine.files import check_size, excerpt, text_of
from engine.language import Phrase
from engine.refusal import Refusal
from engine.spreadsheets.delimited import IsHeader, csv_sheet, delimiter_of
from engine.spreadsheets.markdown import markdown_sheets, without_tags
from engine.spreadsheets.model import MOST_COLUMNS, Inquiry, Line, Sheet, trimmed

LARGEST = 1 << 20  # bytes

_MOST_LINES = 5000
_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_PLAIN = ("", ".txt", ".text", ".md", ".markdown", ".csv", ".tsv")
_JSON = re.compile(r'\s*(\{\s*"|\[\s*[{"]|\[\s*\[\s*["\d]+\s*,|\[[\d\s,]*\]\s*$)')
_YAML = re.compile(r"(?m)^[a-z_]+:.*\n(?:[a-z_]+:.*\n)*?[a-z_]+: *\n *- |^ *(?:- )?\w+: *\n +\w+:")


class _Result(msgspec.Struct):
    range: tuple[int, int]
    text: str = ""  # Foundry 13 has the next two in its place.
    name: str = ""
    description: str = ""


class _RollTable(msgspec.Struct):
    results: list[_Result]
    formula: str = ""


def text_in(data: bytes, inquiry: Inquiry) -> str | None:
    """None for a workbook. If the encoding is in doubt, so are the lines that it decides."""
    check_size(len(data), LARGEST)
    if data.startswith(_WORKBOOK):
        return None
    text = text_of(data, LARGEST, inquiry.doubts)
    if inquiry.doubts:
        lines = enumerate(text.split("\n"), 1)
        odd = [(n, found) for n, line in lines if (found := re.search(r"[^\0-\x7f]", line))]
        for n, found in odd if len(odd) <= 3 else (odd[0], odd[len(odd) // 2], odd[-1]):
            shown = excerpt(found.string[max(found.start() - 15, 0) :])
            inquiry.doubts.append(Phrase("Line {line} would read “{text}”.", line=n, text=shown))
    return re.sub(r"[^\S\n\t ]", " ", text)


def sheet_of(
    data: bytes, text: str | None, filename: str, is_header: IsHeader, inquiry: Inquiry
) -> Sheet:
    """`text` is from `text_in`. `is_header` knows the caller's headings."""
    found = _workbook(data) if text is None else _of_text(text, filename, is_header, inquiry)
    sheets = [sheet for sheet in found if any(line.cells for line in sheet.lines)]
    if not sheets:
        raise Refusal("I found nothing in that. Write one entry to a line.")
    if len(sheets) > 1:
        inquiry.sheets = [excerpt(sheet.title or sheet.lines[0].text) for sheet in sheets]
        if inquiry.answers.sheet is None:
            inquiry.doubts.append(Phrase("This has {n} tables. Which is meant?", n=len(sheets)))
    sheet = sheets[(inquiry.answers.sheet or 0) % len(sheets)]
    if sheet.width > MOST_COLUMNS:
        raise Refusal("A file can have at most {n} columns.", n=MOST_COLUMNS)
    if len(sheet.lines) > _MOST_LINES:
        raise Refusal("A file can have at most {n} filled rows.", n=_MOST_LINES)
    inquiry.doubts += sheet.doubts
    return sheet


def _of_text(text: str, filename: str, is_header: IsHeader, inquiry: Inquiry) -> list[Sheet]:
    ending = PurePath(filename).suffix.lower()
    if ending == ".json" or _JSON.match(text):
        return [_roll_table(text)]
    is_markdown, is_csv = ending in (".md", ".markdown"), ending in (".csv", ".tsv")
    is_note = is_markdown or text.lstrip().startswith("---")
    if ending in (".yaml", ".yml") or (not is_note and _YAML.search(text[:2000])):
        raise Refusal("This is YAML, which I can't read. Use CSV, Markdown or a plain list.")
    if ending not in _PLAIN:
        inquiry.doubts.append(
            Phrase("I don't know {ending} files, so I read it as text.", ending=excerpt(ending))
        )
    if mark := delimiter_of(text, is_header, is_csv=is_csv):
        return [csv_sheet(text, mark)]
    return markdown_sheets(text, is_markdown=is_markdown)


def _workbook(data: bytes) -> list[Sheet]:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        grids = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            for name in book.sheet_names
        }
    except CalamineError:
        raise Refusal("This file is no workbook that I can open. Save it as CSV.") from None
    sheets = []
    for name, grid in grids.items():
        lines = (Line(n, trimmed([*map(_cell, row)])) for n, row in enumerate(grid, 1))
        sheets.append(Sheet([line for line in lines if line.cells], name))
    return sheets


def _cell(value: object) -> str:
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def _roll_table(text: str) -> Sheet:
    try:
        table = msgspec.json.decode(text, type=_RollTable)
    except (msgspec.DecodeError, RecursionError):
        raise Refusal(
            "This is JSON, but not a RollTable as Foundry exports it, which is all the JSON that "
            "I can read. Use CSV, Markdown or a plain list."
        ) from None
    lines = [Line(0, [table.formula or "Roll", "Result", "Text"])]
    for n, result in enumerate(table.results, 1):
        said = map(_without_links, (result.name, result.description or result.text))
        roll = " to ".join(map(str, dict.fromkeys(result.range)))
        lines.append(Line(n, [roll, *dict.fromkeys(filter(None, said))]))
    return Sheet(lines, is_headed=True)


def _without_links(written: str) -> str:
    """Foundry writes a link to one of its documents as `@UUID[…]{its name}`."""
    return html.unescape(re.sub(r"@\w+\[[^\]]*\]\{([^}]*)\}", r"\1", without_tags(written))).strip()
