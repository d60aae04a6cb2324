"""Packs as a spreadsheet's rows, read and written."""

import re
from collections.abc import Iterator

from engine.cards.playing import DECK, spelled
from engine.files import excerpt, key, on_line
from engine.language import Phrase
from engine.refusal import Refusal
from engine.skate.model.pack import Pack, Scape
from engine.skate.model.traits import NO_TRAIT, Trait
from engine.skate.packs.builder import EFFECTS, PackBuilder, blank, scape_named
from engine.spreadsheets.delimited import HEADER_WITHIN, csv_bytes
from engine.spreadsheets.model import MOST_COLUMNS, SKIP, Column, Inquiry, Line, Sheet

HEADER = ("Section", "Card", "Name", "Text", "Tags", "Effects")
_HEADINGS = {
    "section": ("section", "sleepscape", "scape"),
    "card": ("card", "cards"),
    "rank": ("rank",),
    "suit": ("suit",),
    "name": ("name",),
    "text": ("text", "prompt", "prompts", "prompt_text", "question"),
    "tags": ("tags", "tag", "content_tags", "topics", "content_warnings", "warnings", "cw"),
    "effects": ("effects", "effect"),
    # A table as a book would print it: a row for each card, a column for each Sleepscape.
    **{scape.value: (scape, f"{scape}_prompt", scape.name.lower()) for scape in Scape},
    **{f"{scape}_tags": (f"{scape}_tags", f"{scape.name.lower()}_tags") for scape in Scape},
}
_ROLE_OF = {way.replace("_", ""): role for role, ways in _HEADINGS.items() for way in ways} | (
    dict.fromkeys(("note", "notes", "comment", "comments"), SKIP)
)
ROLES = {
    "tags": Phrase("Topics that players can rule out"),
    "text": Phrase("The prompt"),
    "section": Phrase("Dreamscape, Nightmarescape, Trait or Pack"),
    "card": Phrase("The card"),
    "name": Phrase("A Trait's name"),
    "effects": Phrase("A Trait's effects"),
}


def write_csv(pack: Pack) -> bytes:
    rows: list[tuple[str, ...]] = [HEADER, ("Pack", "", pack.name, "", "", "")]
    for scape in Scape:
        for card in DECK:
            prompt = pack.prompt(scape, card)
            rows.append((scape.title(), spelled(card), "", prompt.text, ", ".join(prompt.tags), ""))
    for trait in pack.traits:
        rows.append(("Trait", "", trait.name, trait.text, "", effects_of(trait)))
    return csv_bytes(rows)


def effects_of(trait: Trait) -> str:
    changed = (name for name in EFFECTS if getattr(trait, name) != getattr(NO_TRAIT, name))
    return ", ".join(f"{name} = {getattr(trait, name)}" for name in changed)


def is_header(cells: list[str]) -> bool:
    roles = set(map(_role_named, cells[:MOST_COLUMNS]))
    return bool(roles & {"card", "rank", "effects"} and roles & {"text", *Scape})


def read_sheet(sheet: Sheet, builder: PackBuilder, inquiry: Inquiry) -> None:
    header = next((line for line in sheet.lines[:HEADER_WITHIN] if is_header(line.cells)), None)
    if header is None:
        raise Refusal(
            "I found neither TOML nor a CSV header row in this file. A spreadsheet needs the "
            "columns Section, Card and Text. Start from the template."
        )
    lines = [
        line
        for line in sheet.lines
        if line.number > header.number and line.cells != header.cells and line.text[0] != "#"
    ]
    inquiry.left_out(sheet.around)
    inquiry.check_commas(header, lines)
    columns = inquiry.columns = list(_columns(header, lines, sheet.width, inquiry))
    roles = [*map(_role_named, header.cells), *inquiry.answers.roles.values()]
    wide = any(scape in roles for scape in Scape)
    if wide == ("section" in roles) or wide == ("text" in roles):
        with on_line(header.number):
            raise Refusal(
                "The header needs Section (Dreamscape or Nightmarescape) and Text, or else a "
                "column named after each Sleepscape."
            )
    for line in lines:
        row = dict.fromkeys(_HEADINGS, "")
        for column in columns:
            if column.role in row and (cell := line.cell(column.place)):
                row[column.role] = ", ".join(filter(None, (row[column.role], cell)))
        if any(row.values()):
            with on_line(line.number):
                _read_row(builder, line.number, row, sections=not wide)


def _role_named(heading: str) -> str:
    return _ROLE_OF.get(key(heading).replace("_", ""), "")


def _columns(header: Line, lines: list[Line], width: int, inquiry: Inquiry) -> Iterator[Column]:
    """A column that we don't know gets no role until it is answered for, as it may hold topics."""
    taken = set()
    for place in range(width):
        role = _role_named(header.cell(place))
        if first := next((line for line in lines if line.cell(place)), None):
            role = "" if role in taken and role not in ("tags", SKIP) else role
            role = inquiry.answers.roles.get(place, role)
            taken.add(role)
            sample = excerpt(first.cell(place))
            yield (column := Column(place, header.cell(place), sample, role, bool(role)))
            if not role:
                inquiry.doubts.append(
                    Phrase(
                        "What is “{column}”, with “{sample}” on line {line}?",
                        column=column.label,
                        sample=sample,
                        line=first.number,
                    )
                )


def _read_row(builder: PackBuilder, line: int, row: dict[str, str], sections: bool) -> None:
    card = row["card"] or row["rank"] + " " + row["suit"]
    if key(row["section"]) in ("trait", "traits"):
        builder.trait(row["name"] or row["card"], row["text"], _effects(row["effects"]))
    elif key(row["section"]) in ("pack", "name"):
        builder.name(row["name"] or row["text"] or row["card"])
    elif scape := scape_named(row["section"]):
        if not blank(row["effects"]) or (row["name"] and blank(row["text"])):
            raise Refusal(
                "A prompt goes under Text and its tags under Tags. This row's are astray."
            )
        builder.prompt(line, scape, card, row["text"], [row["tags"]])
    elif sections and row["section"]:
        raise Refusal(
            "The Section must be Dreamscape, Nightmarescape, Trait or Pack, not “{section}”.",
            section=excerpt(row["section"]),
        )
    elif sections:
        raise Refusal("The Section is empty. Write Dreamscape, Nightmarescape, Trait or Pack.")
    else:
        for scape in Scape:
            builder.prompt(line, scape, card, row[scape], [row["tags"], row[f"{scape}_tags"]])


def _effects(cell: str) -> Iterator[tuple[str, str]]:
    for effect in re.split(r"[,;\n]", cell):
        if not blank(effect):
            name, _, value = effect.replace(":", "=").partition("=")
            if not value:
                raise Refusal("Write an effect like ward = 1, not “{text}”.", text=excerpt(effect))
            yield name, value
