"""Packs as a spreadsheet's CSV, read and written."""

import re
from collections.abc import Iterator

from engine.cards.playing import DECK, spelled
from engine.files import excerpt, key, on_line
from engine.language import Phrase
from engine.refusal import Refusal
from engine.skate.model.pack import Pack, Scape
from engine.skate.model.traits import NO_TRAIT, Trait
from engine.skate.packs.builder import EFFECTS, PackBuilder, blank, scape_named
from engine.spreadsheets import NoHeader, Spreadsheet, csv_bytes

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


def read_csv(text: str, builder: PackBuilder, doubts: list[Phrase]) -> None:
    try:
        sheet = Spreadsheet(text, _HEADINGS, _is_header, doubts, sentences={"text", *Scape})
    except NoHeader:
        raise Refusal(
            "I found neither TOML nor a CSV header row in this file. A spreadsheet needs the "
            "columns Section, Card and Text. Start from the template."
        ) from None
    wide = any(scape in sheet.columns for scape in Scape)
    if wide == ("section" in sheet.columns) or wide == ("text" in sheet.columns):
        with on_line(sheet.header_line):
            raise Refusal(
                "The header needs Section (Dreamscape or Nightmarescape) and Text, or else a "
                "column named after each Sleepscape."
            )
    for line, row in sheet.rows():
        with on_line(line):
            _read_row(builder, line, row, sections=not wide)


def _is_header(columns: set[str]) -> bool:
    return bool(columns & {"card", "rank", "effects"} and columns & {"text", *Scape})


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
